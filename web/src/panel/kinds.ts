import File from '@lucide/svelte/icons/file';
import FileCode from '@lucide/svelte/icons/file-code';
import FileText from '@lucide/svelte/icons/file-text';
import Film from '@lucide/svelte/icons/film';
import Image from '@lucide/svelte/icons/image';
import Music from '@lucide/svelte/icons/music';
import Presentation from '@lucide/svelte/icons/presentation';
import Sheet from '@lucide/svelte/icons/sheet';
import { extensionOf } from '../content/address';

const kinds = {
	markdown: { icon: FileText, extensions: /^(md|markdown|mdx)$/ },
	table: { icon: Sheet, extensions: /^(csv|tsv)$/ },
	json: { icon: FileCode, extensions: /^json$/ },
	html: { icon: FileCode, extensions: /^html?$/ },
	svg: { icon: Image, extensions: /^svg$/ },
	image: { icon: Image, extensions: /^(png|jpe?g|gif|webp|avif|bmp|ico)$/ },
	audio: { icon: Music, extensions: /^(mp3|wav|ogg|oga|opus|m4a|aac|flac)$/ },
	video: { icon: Film, extensions: /^(mp4|m4v|webm|mov|ogv|mkv)$/ },
	pdf: { icon: FileText, extensions: /^pdf$/ },
	document: { icon: FileText, extensions: /^(doc[xm]?|dotx|odt)$/ },
	workbook: { icon: Sheet, extensions: /^(xls[xm]?|xltx|ods)$/ },
	slides: { icon: Presentation, extensions: /^(ppt[xm]?|ppsx|odp)$/ },
	text: { icon: File, extensions: /^/ },
};

export type Kind = keyof typeof kinds;

/** The kinds that the server reads for the page. */
export const office: string[] = ['document', 'workbook', 'slides'] satisfies Kind[];

/** Goes by a file's name. Whatever has no other kind is tried as text. */
export const kindOf = (path: string) =>
	(Object.keys(kinds) as Kind[]).find((kind) => kinds[kind].extensions.test(extensionOf(path))) ?? 'text';

export const iconOf = (path: string) => kinds[kindOf(path)].icon;

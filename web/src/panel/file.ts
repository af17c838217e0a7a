import { request } from '../api/client';
import { nameOf } from '../content/address';
import { encodingOf, type Encoding } from './decode';
import { kindOf, office, type Kind } from './kinds';

const megabyte = 1 << 20;
/** The most that the server sends in one response. */
const onePart = 32 * megabyte;
/** How much of a text is shown. */
export const mostText = 2 * megabyte;
/** Audio and video have no limit, since their players read in parts. */
export const limits: Partial<Record<Kind, number>> = { image: onePart, svg: mostText, pdf: 4 * onePart };

export interface Opened {
	kind: Kind | 'binary';
	size: number;
	/** It changes when the file does. */
	url: string;
	/** The start of a file that is text. */
	text?: { bytes: Uint8Array; encoding: Encoding };
}

const part = (url: string, from: number, length: number, headers?: object) =>
	request(url, { headers: { Range: `bytes=${from}-${from + length - 1}`, ...headers } });

/** Finds out what a file is. If it has not changed, that is what was known. */
export async function open(address: string, path: string, known?: Opened): Promise<Opened> {
	const probe = await part(address, 0, 1);
	await probe.arrayBuffer();
	const url = `${address}&${new URLSearchParams({ version: probe.headers.get('ETag') ?? '' })}`;
	if (known?.url === url) return known;

	const size = Number(probe.headers.get('Content-Range')?.split('/')[1] ?? 0);
	const kind = kindOf(path);
	if (['image', 'audio', 'video', 'pdf', ...office].includes(kind)) return { kind, size, url };
	// A name may say nothing. But to the server, a table that starts with "BMI" looks like a bitmap.
	const sniffed = /^(image|audio|video)|pdf$/.exec(probe.headers.get('Content-Type') ?? '')?.[0] as Kind | undefined;
	const bytes = new Uint8Array(await (await part(url, 0, mostText)).arrayBuffer());
	const encoding = encodingOf(bytes);
	if (!encoding || sniffed === 'pdf') return { kind: sniffed ?? 'binary', size, url };
	return { kind, size, url, text: { bytes, encoding } };
}

/** Reads a file of any size. */
export async function whole({ url, size }: Opened): Promise<Blob> {
	const parts: Blob[] = [];
	const version = new URL(url, location.href).searchParams.get('version');
	for (let from = 0; from < size; from += onePart) {
		parts.push(await (await part(url, from, onePart, { 'If-Match': version })).blob());
	}
	return new Blob(parts, { type: 'application/octet-stream' });
}

export async function download(file: Opened, path: string) {
	const href = file.size > onePart ? URL.createObjectURL(await whole(file)) : file.url;
	Object.assign(document.createElement('a'), { href, download: nameOf(path) }).click();
	// Some browsers read it only once the user has said where to save it.
	setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

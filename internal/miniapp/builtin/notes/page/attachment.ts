import { t } from 'keel/page';
import { longest, type Content } from '../types';

/** Makes a note of a text file. */
export async function read(file: File): Promise<Content> {
	const { name } = file;
	if (file.size > 3 * longest) {
		throw new Error(
			t(`${name} is too long: a note holds up to 500,000 characters.`, `${name} 太长了：笔记最多 50 万字。`),
		);
	}
	const bytes = await file.arrayBuffer();
	try {
		return { title: name.replace(/\.\w+$/, ''), text: new TextDecoder('utf-8', { fatal: true }).decode(bytes) };
	} catch {
		throw new Error(
			t(
				`${name} is not UTF-8 text. Save it as UTF-8, and try again.`,
				`${name} 不是 UTF-8 文本，请另存为 UTF-8 后再试。`,
			),
		);
	}
}

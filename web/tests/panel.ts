import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import type { Keel } from './keel';

/** Writes files into the workspace, and opens the side panel of a session, by default a new one. */
export async function openPanel(page: Page, keel: Keel, files: Record<string, string | Buffer> = {}, session?: string) {
	for (const [name, content] of Object.entries(files)) keel.write(name, content);
	session ??= await keel.session();
	await page.goto(`/chat/${session}`);
	await page.getByRole('button', { name: 'Side panel', exact: true }).click();
	const panel = page.getByRole('complementary', { name: 'Side panel' });
	await panel.waitFor();

	/** Opens a file from the tree, and returns its preview. */
	async function preview(path: string) {
		const names = path.split('/');
		for (const name of names) {
			const row = panel.getByRole('treeitem', { name, exact: true });
			if ((await row.getAttribute('aria-expanded')) !== 'true') await row.click();
		}
		return panel.getByRole('region', { name: `Preview of ${names.at(-1)}` });
	}
	return { panel, preview, session };
}

/** Makes a project of some files, and a session in it. */
export async function projectChat(keel: Keel, files: Record<string, string | Buffer>, title?: string) {
	const path = mkdtempSync(join(keel.env.HOME, 'tariffs-'));
	const write = (name: string, content: string | Buffer) => writeFileSync(join(path, name), content);
	const read = (name: string) => (existsSync(join(path, name)) ? readFileSync(join(path, name), 'utf8') : undefined);
	for (const [name, content] of Object.entries(files)) write(name, content);
	const { id } = await keel.api('POST /api/projects', { path, name: 'Tariffs' });
	return { session: await keel.session({ project_id: id, title }), read, write };
}

/** A PDF with a line of text on each page. Readers rebuild the table of offsets that it lacks. */
export function pdf(...lines: string[]) {
	const pages = lines.map((line, i) => {
		const drawing = `BT /F 24 Tf 72 740 Td (${line}) Tj ET`;
		return `${4 + 2 * i} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * i} 0 R>> endobj
${5 + 2 * i} 0 obj <</Length ${drawing.length}>> stream\n${drawing}\nendstream endobj`;
	});
	return `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count ${lines.length}/Kids[${lines.map((_, i) => `${4 + 2 * i} 0 R`).join(' ')}]>> endobj
3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
${pages.join('\n')}
trailer <</Root 1 0 R>>
%%EOF`;
}

/** One pixel. */
export const png = Buffer.from(
	'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==',
	'base64',
);

/** Files that LibreOffice wrote, by name. */
export const officeFiles = Object.fromEntries(
	['report.docx', 'sales.xlsx', 'talk.pptx'].map((name) => [
		name,
		readFileSync(new URL(`../../e2e/documents/testdata/${name}`, import.meta.url)),
	]),
);

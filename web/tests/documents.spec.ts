import { accessible, expect, test } from './keel';
import { call } from './model';
import { officeFiles, openPanel } from './panel';

test('Office files are previewed, and their text stays text', async ({ page, keel, tolerate }) => {
	tolerate(/422.*cut\.docx/);
	const { preview } = await openPanel(page, keel, {
		...officeFiles,
		'cut.docx': 'PK\x03\x04',
	});
	const report = await preview('report.docx');
	await expect(report.getByRole('heading', { name: '季度报告 Quarterly report' })).toBeVisible();
	await expect(report.getByText('Type <b>this</b> as it stands.')).toBeAttached();
	await expect(report.locator('del')).toHaveText('thirty');
	await expect(report.getByRole('link', { name: 'the plan' })).toHaveAttribute('href', 'https://example.com/plan');
	await accessible(page);

	const sales = await preview('sales.xlsx');
	await expect(sales.getByRole('cell', { name: '第一季度销售' })).toHaveAttribute('colspan', '3');
	await expect(sales.getByRole('row').nth(6).getByRole('cell')).toHaveText([
		'2026-03-02 09:30:00',
		'-¥200',
		'12.5%',
		'=1+1',
	]);
	await accessible(page);
	await sales.getByRole('button', { name: 'Notes (hidden)' }).click();
	await expect(sales.getByRole('cell', { name: '<b>Twice</b>' })).toBeVisible();

	const talk = await preview('talk.pptx');
	await expect(talk.getByRole('article', { name: 'Slide 1' })).toContainText('Speak slowly.');
	await expect(talk.getByRole('cell')).toHaveText(['Item', 'Cost', 'Rent', '900']);
	await expect(await preview('cut.docx')).toContainText('This document is damaged.');
});

test('a preview follows an edit, and turns its pages', async ({ page, keel }) => {
	const { preview, session } = await openPanel(page, keel, officeFiles);
	const sales = await preview('sales.xlsx');
	await expect(sales).toContainText('Rows 1–7 of 7');
	keel.model.on(
		'Add a row',
		call('load_tools', { group: 'documents' }),
		call('office', { path: 'sales.xlsx', cells: [{ cell: 'B450', type: 'text', value: 'Far down' }] }),
		{ text: 'Added.' },
	);
	await keel.ask(session, 'Add a row');
	await expect(sales).toContainText('of 450');
	await sales.getByRole('button', { name: 'Next' }).click();
	await expect(sales.getByRole('cell')).toHaveText(['', '', 'Far down']);
	await sales.getByRole('button', { name: 'Previous' }).click();
	await expect(sales.getByRole('cell', { name: 'Total' })).toBeAttached();
});

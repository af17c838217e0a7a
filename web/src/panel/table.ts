import Papa from 'papaparse';

export interface Table {
	/** The lines above the header, such as a title. */
	notes: string[];
	header: string[];
	rows: string[][];
	/** For each column, whether it holds only figures. */
	numeric: boolean[];
	/** The first row in which a quotation mark is out of place. */
	misquoted?: number;
}

const sampleRows = 100;

function parse(text: string, delimiter: string, preview = 0) {
	return Papa.parse<string[]>(text, { delimiter, newline: '\n', preview, skipEmptyLines: 'greedy' });
}

/** Returns the commonest width above one, and how many rows have it. */
function shapeOf(rows: string[][]): [width: number, count: number] {
	const counts = new Map<number, number>();
	for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
	return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [1, 0];
}

/** Papa's own guess goes by the average width, which a title or decimal commas spoil. */
function delimiterOf(text: string): string {
	// Of those that fit equally, the first is least likely to be part of a value.
	const fits = ['\t', ';', ',', '|'].map((delimiter) => {
		const { data } = parse(text, delimiter, sampleRows);
		const share = shapeOf(data)[1] / (data.length || 1);
		// A single column may hold a comma here and there.
		return { delimiter, share: data[0]?.length === 1 && share < 1 / 3 ? 0 : share };
	});
	return fits.reduce((best, fit) => (fit.share > best.share ? fit : best)).delimiter;
}

/** Reads CSV as spreadsheets and people write it. Every value stays as it was written. */
export function tableOf(written: string): Table {
	const [, stated, text = ''] = /^(?:"?sep=(.)"?[,;\t]*\n)?([^]*)/i.exec(written.replace(/\r\n?/g, '\n')) ?? [];
	const { data, errors } = parse(text, stated ?? delimiterOf(text));

	const filled = (row: string[]) => row.findLastIndex((cell) => cell.trim() !== '') + 1;
	const sample = data.slice(0, sampleRows);
	const usual = Math.min(shapeOf(sample)[0], Math.max(0, ...sample.map(filled)));
	const start = Math.max(
		0,
		sample.findIndex((row) => filled(row) > usual / 2),
	);
	const [header = [], ...rows] = data.slice(start);
	const width = rows.reduce((most, row) => Math.max(most, filled(row)), filled(header));

	const columns = Array.from({ length: width }, (_, i) => header[i] ?? '');
	const isFigure = (cell: string, i: number) => cell === header[i] || /^[\s\d\p{Sc}.,'%+\-−()]*$/u.test(cell);
	return {
		notes: data.slice(0, start).map((row) => row.join(' ').trim()),
		header: columns,
		rows: rows.map((row) => row.slice(0, width)),
		numeric: columns.map(
			(_, i) => rows.length > 0 && rows.slice(0, sampleRows).every((row) => isFigure(row[i] ?? '', i)),
		),
		misquoted: errors.map((error) => (error.row ?? 0) + 1)[0],
	};
}

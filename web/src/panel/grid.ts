import type { Api } from '../api/client';

export const mostColumns = 100;

export const letters = (column: number): string =>
	column < 1 ? '' : letters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));

interface Place {
	cell?: Api<'Cell'>;
	rowspan?: number;
	colspan?: number;
}

/** Lays some rows of a sheet out as a table has them: with the empty cells, and without those that a merge covers. */
export function gridOf(sheet: Api<'Sheet'>, from: number) {
	const [filled, merged] = [sheet.rows ?? [], sheet.merged ?? []];
	const last = filled.at(-1)?.number ?? from - 1;
	const used = Math.max(0, ...filled.map((row) => row.cells?.at(-1)?.column ?? 0));
	const width = Math.min(used, mostColumns);
	const places = Array.from({ length: last - from + 1 }, () => Array.from({ length: width }, (): Place | null => ({})));
	for (const { number, cells } of filled) {
		for (const cell of cells ?? []) places[number - from]?.fill({ cell }, cell.column - 1, cell.column);
	}
	for (const { left, ...range } of merged) {
		const [top, bottom, right] = [
			Math.max(range.top, from),
			Math.min(range.bottom, last),
			Math.min(range.right, width),
		];
		const first = places[top - from]?.[left - 1];
		if (!first) continue;
		for (const row of places.slice(top - from, bottom - from + 1)) row.fill(null, left - 1, right);
		places[top - from]?.splice(left - 1, 1, { ...first, rowspan: bottom - top + 1, colspan: right - left + 1 });
	}
	return { width, cut: used > width, rows: places.map((row) => row.filter((place) => place !== null)) };
}

export interface Row {
	kind: 'file' | 'gap' | 'same' | 'added' | 'removed' | 'note';
	text: string;
	before?: number;
	after?: number;
}

const kinds: Record<string, Row['kind']> = { ' ': 'same', '+': 'added', '-': 'removed' };

/** Reads a unified diff, which may have been cut short anywhere. Files are named only if there are several. */
export function rowsOf(diff: string): Row[] {
	const rows: Row[] = [];
	const lines = diff.replace(/\r?\n$/, '').split(/\r?\n/);
	let before: number | undefined;
	let after: number | undefined;
	for (let i = 0; i < lines.length; i++) {
		const [line = '', next = '', third = ''] = lines.slice(i, i + 3);
		const hunk = /^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)/.exec(line);
		const kind = kinds[line.charAt(0)];
		if (line.startsWith('--- ') && next.startsWith('+++ ') && third.startsWith('@@')) {
			rows.push({ kind: 'file', text: (next === '+++ /dev/null' ? line : next).slice(4) });
			i++;
		} else if (hunk) {
			[before, after] = [Number(hunk[1]), Number(hunk[2])];
			if (rows.length > 0 && rows.at(-1)?.kind !== 'file') rows.push({ kind: 'gap', text: hunk[3] || '⋯' });
		} else if (kind) {
			rows.push({
				kind,
				text: line.slice(1),
				before: kind === 'added' || before === undefined ? undefined : before++,
				after: kind === 'removed' || after === undefined ? undefined : after++,
			});
		} else if (line && !/^(diff --git|index) /.test(line)) {
			rows.push({ kind: 'note', text: line.replace(/^\\ /, '') });
			if (!line.startsWith('\\')) before = after = undefined; // After a cut, they are not known.
		}
	}
	return rows.filter((row) => row.kind === 'file').length > 1 ? rows : rows.filter((row) => row.kind !== 'file');
}

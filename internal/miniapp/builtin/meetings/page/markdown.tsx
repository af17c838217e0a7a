import { h } from 'keel/page';

/** Shows the headings, lists, bold and code that minutes have. All else stays text. */
export function markdown(text: string) {
	const blocks: HTMLElement[] = [];
	for (const line of text.split('\n').filter((line) => line.trim())) {
		const [, indent, heading, bullet, number, rest = ''] =
			/^(\s*)(?:(#+) +|([-*]) +(?:\[ \] )?|(\d{1,3})\. +)?(.*)/.exec(line) ?? [];
		if (!bullet && !number) {
			blocks.push(h(heading ? 'h3' : 'p', null, inline(rest)));
			continue;
		}
		if (blocks.at(-1)?.tagName !== 'UL') blocks.push(<ul />);
		const classes = [number && 'numbered', indent && 'nested'].filter(Boolean).join(' ');
		blocks.at(-1)?.append(
			<li class={classes} value={number}>
				{inline(rest)}
			</li>,
		);
	}
	return blocks;
}

function inline(text: string) {
	return text.split(/(\*\*.+?\*\*|`.+?`)/).map((piece, i) => {
		if (i % 2 === 0) return piece;
		return piece.startsWith('`') ? <code>{piece.slice(1, -1)}</code> : <strong>{piece.slice(2, -2)}</strong>;
	});
}

import { h } from 'keel/page';

/** Shows the headings, lists and bold that minutes have. All else stays text. */
export function markdown(text: string) {
	const blocks: HTMLElement[] = [];
	for (const line of text.split('\n').filter((line) => line.trim())) {
		const [, heading, bullet, rest = ''] = /^\s*(?:(#+) +|([-*]) +(?:\[ \] )?)?(.*)/.exec(line) ?? [];
		const words = rest.split(/\*\*(.+?)\*\*/).map((piece, i) => (i % 2 ? <strong>{piece}</strong> : piece));
		if (bullet && blocks.at(-1)?.tagName !== 'UL') blocks.push(<ul />);
		if (bullet) blocks.at(-1)?.append(<li>{words}</li>);
		else blocks.push(h(heading ? 'h3' : 'p', null, words));
	}
	return blocks;
}

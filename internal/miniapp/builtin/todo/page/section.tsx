import { h, redraw, t } from 'keel/page';

const step = 50;

/** A list that grows on request. With a heading, it is folded away under that. */
export function section(heading: (() => string) | undefined, refresh: () => unknown) {
	const summary = <summary />;
	const list = <ul class="list" />;
	const more = <button class="quiet more" onclick={() => ((self.limit += step), refresh())} />;
	const self = {
		limit: step,
		element: h(heading ? 'details' : 'section', { hidden: true }, heading && summary, list, more),
		show(rows: Element[], total: number) {
			self.element.hidden = !rows.length;
			summary.textContent = `${heading?.()} · ${total}`;
			more.hidden = total <= self.limit;
			more.textContent = t(`Show more (${total - self.limit} left)`, `显示更多（还有 ${total - self.limit} 项）`);
			redraw(list, ...rows);
		},
	};
	return self;
}

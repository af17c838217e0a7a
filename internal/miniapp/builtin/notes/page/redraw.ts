/**
 * Replaces an element's children, but leaves those that look the same, so a refresh disturbs no selection, click or
 * screen reader. If the focus is lost, it goes to what now has the same id.
 */
export function redraw(parent: Element, ...children: (Element | false)[]) {
	const focused = document.activeElement?.id;
	const old = new Set(parent.children);
	const next = children
		.filter((child) => child !== false)
		.map((child) => {
			const same = old.has(child) ? child : [...old].find((other) => other.isEqualNode(child));
			return same && old.delete(same) ? same : child;
		});
	for (const child of old) child.remove();
	next.forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null));
	if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus();
}

import type { Child } from 'keel/page';

const drawn =
	/^(svg|g|path|circle|ellipse|rect|line|polyline|polygon|text|tspan|defs|use|stop|(linear|radial)Gradient)$/;
/** As attributes these would only be defaults. */
const states = new Set(['value', 'checked', 'selected', 'indeterminate']);
const aliases = new Map([
	['className', 'class'],
	['htmlFor', 'for'],
]);

function nodes(child: Child): (Node | string)[] {
	if (Array.isArray(child)) return child.flatMap(nodes);
	if (child === null || child === undefined || typeof child === 'boolean') return [];
	return [child instanceof Node ? child : String(child)];
}

function set(element: HTMLElement | SVGElement, name: string, value: unknown) {
	if (value === null || value === undefined) return;
	if (name.startsWith('on')) {
		if (typeof value === 'function') element.addEventListener(name.slice(2).toLowerCase(), value as EventListener);
	} else if (name === 'style' && typeof value === 'object') {
		for (const [property, to] of Object.entries(value)) {
			if (property.includes('-')) element.style.setProperty(property, to);
			else Object.assign(element.style, { [property]: to });
		}
	} else if (states.has(name)) Object.assign(element, { [name]: value });
	else if (typeof value === 'boolean' && !/^(aria-|(draggable|spellcheck)$)/.test(name))
		element.toggleAttribute(name, value);
	else element.setAttribute(aliases.get(name) ?? name, String(value));
}

export function h(tag: string | ((props: never) => Node), props?: object | null, ...children: Child[]) {
	if (typeof tag === 'function')
		return tag({ ...props, ...(children.length > 0 && { children }) } as never) as HTMLElement;
	const element = drawn.test(tag)
		? document.createElementNS('http://www.w3.org/2000/svg', tag)
		: document.createElement(tag);
	// A <select> needs its options before its value, and a range its bounds.
	element.append(...nodes(children));
	const given = Object.entries(props ?? {}).sort(([a], [b]) => Number(states.has(a)) - Number(states.has(b)));
	for (const [name, value] of given) set(element, name, value);
	return element as HTMLElement;
}

export function Fragment({ children }: { children?: Child }) {
	const fragment = document.createDocumentFragment();
	fragment.append(...nodes(children));
	return fragment;
}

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

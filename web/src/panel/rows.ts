import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';

/** Makes a list of Rows one stop for Tab, inside which the arrow keys move. */
export const roving: Attachment<HTMLElement> = (list) => {
	const rows = () => [...list.querySelectorAll<HTMLElement>('[data-row]')];
	let last: HTMLElement | undefined;
	list.tabIndex = 0;
	const undo = [
		on(list, 'focusin', ({ target }) => {
			list.tabIndex = -1; // So that Shift+Tab leaves it.
			if (target !== list) (last = target as HTMLElement).tabIndex = 0;
			else if (list.matches(':focus-visible')) (last?.isConnected ? last : rows()[0])?.focus();
		}),
		on(list, 'focusout', () => {
			if (last) last.tabIndex = -1;
			list.tabIndex = 0;
		}),
		on(list, 'keydown', (event) => {
			const all = rows();
			const at = all.indexOf(event.target as HTMLElement);
			const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: all.length - 1 }[event.key];
			if (to === undefined) return;
			event.preventDefault();
			all[to]?.focus();
		}),
	];
	return () => undo.forEach((off) => off());
};

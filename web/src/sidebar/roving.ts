import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';

/**
 * Lets the arrow keys move among the [data-row] elements of a list. When what had the focus is removed, the focus
 * goes to the same session's row, or else to the one that took its place.
 */
export const roving =
	(onfocus: (id: string) => void): Attachment<HTMLElement> =>
	(list) => {
		const rows = () => [...list.querySelectorAll<HTMLElement>('[data-row]')];
		const idOf = (element: Element) => element.closest<HTMLElement>('[data-id]')?.dataset.id;
		let last = { id: '', index: 0 };
		let inside = false;

		const observer = new MutationObserver(() => {
			if (!inside || document.activeElement !== document.body) return;
			const all = rows();
			const heir = all.find((row) => idOf(row) === last.id) ?? all[Math.min(last.index, all.length - 1)];
			heir?.focus({ preventScroll: true });
		});
		observer.observe(list, { childList: true, subtree: true });

		function note({ target }: Event) {
			inside = target instanceof Element && list.contains(target);
			const id = inside && idOf(target as Element);
			if (!id) return;
			last = { id, index: [...list.querySelectorAll('[data-id]')].findIndex((item) => idOf(item) === id) };
			onfocus(id);
		}

		function step(event: KeyboardEvent) {
			const all = rows();
			const at = all.indexOf(event.target as HTMLElement);
			const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key];
			if (at < 0 || to === undefined) return;
			event.preventDefault();
			all[to]?.focus();
		}

		const stops = [on(document, 'focusin', note), on(document, 'pointerdown', note), on(list, 'keydown', step)];
		return () => {
			observer.disconnect();
			for (const stop of stops) stop();
		};
	};

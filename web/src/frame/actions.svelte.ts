import { untrack } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';
import type { Icon } from '../ui/types';

/** Something that the palette lists, and that a shortcut may run. */
export interface Action {
	label: string;
	icon?: Icon;
	/** Such as "mod+shift+o", where mod is Command on a Mac and Ctrl elsewhere. */
	keys?: string;
	run: () => unknown;
}

const sources = new SvelteSet<() => Action[]>();

/** Offers actions for as long as the calling component lives. */
export function offer(source: () => Action[]) {
	$effect(() => {
		untrack(() => sources.add(source));
		return () => sources.delete(source);
	});
}

export const actions = () => [...sources].flatMap((source) => source());

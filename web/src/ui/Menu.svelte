<!-- @component A menu of actions or choices. Without a trigger of its own, its button is an ellipsis. -->
<script lang="ts">
	import Ellipsis from '@lucide/svelte/icons/ellipsis';
	import type { Snippet } from 'svelte';
	import { t } from '../lang/lang.svelte';
	import IconButton from './IconButton.svelte';
	import type MenuList from './MenuList.svelte';
	import { toast } from './toast.svelte';
	import type { MenuItem } from './types';

	interface Props {
		label: string;
		items: MenuItem[];
		align?: 'start' | 'end';
		small?: boolean;
		/** It must spread what it is given over a button. */
		trigger?: Snippet<[Record<string, unknown>]>;
	}

	let { label, items, align = 'end', small, trigger }: Props = $props();
	let used = $state.raw<{ List: typeof MenuList; button: HTMLElement }>();
	let open = $state(false);

	/** The list would be a fifth of the first load, so it comes when a menu is first approached. */
	const load = () => import('./MenuList.svelte');

	function toggle({ currentTarget }: Event) {
		load().then(
			({ default: List }) => ([used, open] = [{ List, button: currentTarget as HTMLElement }, !open]),
			() => toast(t('This part could not be loaded'), { bad: true }),
		);
	}

	const given = $derived({
		'aria-haspopup': 'menu' as const,
		'aria-expanded': open,
		onclick: toggle,
		onpointerenter: () => void load().catch(() => {}),
	});
</script>

{#if trigger}{@render trigger(given)}{:else}<IconButton {small} icon={Ellipsis} {label} {...given} />{/if}
{#if used}<used.List bind:open button={used.button} {label} {items} {align} />{/if}

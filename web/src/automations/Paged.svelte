<!-- @component A list of any length, one page at a time, so that keeping it current costs one request. -->
<script lang="ts" generics="T extends { id: string }">
	import type { Snippet } from 'svelte';
	import { body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Section from '../settings/Section.svelte';
	import Button from '../ui/Button.svelte';
	import Loaded from '../ui/Loaded.svelte';

	interface Props {
		title?: string;
		/** A change of it goes back to the first page. */
		filter?: string;
		/** Whether the best come first, and not the newest. */
		ranked?: boolean;
		load: (paging: { cursor?: string; limit: number }) => Promise<{ data?: { items: T[]; next: string } }>;
		above?: Snippet<[T[]]>;
		row: Snippet<[T]>;
		empty: Snippet;
	}

	let { title, filter, ranked, load, above, row, empty }: Props = $props();

	let cursors: string[] = $derived((void filter, []));
	const page = new Query(() => body(load({ cursor: cursors.at(-1), limit: 25 })), 'work');
	let top: HTMLElement;

	function turn(to: string[]) {
		cursors = to;
		top.scrollIntoView();
	}
</script>

<div class="paged" tabindex="-1" bind:this={top}>
	<Loaded query={page}>
		{#snippet children({ items, next })}
			{@render above?.(items)}
			<Section {title}>
				{#each items as item (item.id)}{@render row(item)}{:else}{@render empty()}{/each}
			</Section>
			{#if next || cursors.length > 0}
				<div class="pager">
					<Button small disabled={cursors.length === 0} onclick={() => turn(cursors.slice(0, -1))}>
						{ranked ? t('Previous') : t('Newer')}
					</Button>
					<span class="soft">{t('Page {number}', { number: cursors.length + 1 })}</span>
					<Button small disabled={!next} onclick={() => cursors.includes(next) || turn([...cursors, next])}>
						{ranked ? t('Next') : t('Older')}
					</Button>
				</div>
			{/if}
		{/snippet}
	</Loaded>
</div>

<style>
	.paged {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
		outline: none;
		scroll-margin-top: 8px;
	}

	.pager {
		display: flex;
		gap: 16px;
		align-items: center;
		justify-content: center;
		font-size: var(--type-small);
	}
</style>

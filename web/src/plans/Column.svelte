<script lang="ts">
	import { api, body } from '../api/client';
	import { firstPages } from '../api/pages';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import type { Plan } from './plans';
	import Tile from './Tile.svelte';

	let { title, statuses, empty }: { title: string; statuses: Plan['status'][]; empty: string } = $props();
	let pages = $state(1);

	function fetchPage(cursor: string) {
		const query = { status: statuses, cursor, limit: 10 };
		return body(
			api.GET('/api/plans', { params: { query }, querySerializer: { array: { style: 'form', explode: false } } }),
		);
	}

	// A step's wait is a change of the sessions.
	const plans = new Query(() => firstPages(pages, fetchPage), 'work', 'sessions');
</script>

<section aria-label={title}>
	<h2>{title}</h2>
	<Loaded query={plans}>
		{#snippet children({ items, next })}
			{#each items as plan (plan.id)}<Tile {plan} />{:else}<p class="soft">{empty}</p>{/each}
			{#if next}<Button small kind="quiet" onclick={() => pages++}>{t('Show more')}</Button>{/if}
		{/snippet}
	</Loaded>
</section>

<style>
	section {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 8px;
		align-content: start;
		padding: 8px;
		border-radius: var(--radius-large);
		background: var(--surface-sunken);
	}

	h2,
	p {
		padding: 4px 6px;
		font-size: var(--type-small);
	}
</style>

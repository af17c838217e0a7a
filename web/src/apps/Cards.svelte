<!-- @component What apps' tools did in a turn. Each card opens its app at that place. -->
<script lang="ts">
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import type { Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { appNamed, stage, titleOf } from './apps.svelte';
	import Icon from './Icon.svelte';

	let { cards }: { cards: NonNullable<Api<'Call'>['card']>[] } = $props();

	const few = 6;
	let whole = $state(false);
</script>

<div>
	{#each whole ? cards : cards.slice(0, few) as { app: id, title, text, at }, index (index)}
		{const app = $derived(appNamed(id))}
		<button class="card" onclick={() => stage.open(id, at ? { kind: 'open', at } : undefined)}>
			{#if app}<Icon {app} size={32} />{/if}
			<span class="words">
				<strong class="truncate">{title}</strong>
				<small class="soft truncate" title={text}>{[titleOf(id), text].filter(Boolean).join(' · ')}</small>
			</span>
			<span class="soft arrow"><ChevronRight size={16} /></span>
		</button>
	{/each}
	{#if !whole && cards.length > few}<Button small kind="quiet" onclick={() => (whole = true)}>
			{t('Show more')}
		</Button>{/if}
</div>

<style>
	div {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		align-items: center;
	}

	.card {
		display: flex;
		gap: 10px;
		align-items: center;
		width: min(22rem, 100%);
		padding: 8px 10px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		background: var(--surface-raised);
		box-shadow: var(--shadow-low);

		&:hover {
			border-color: var(--line-strong);
		}
	}

	.words {
		display: grid;
		flex: 1;
	}

	strong {
		font-weight: 550;
	}

	small {
		font-size: var(--type-small);
	}

	.arrow {
		display: flex;
	}
</style>

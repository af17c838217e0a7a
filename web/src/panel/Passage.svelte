<!-- @component One thing that a model was given to read, folded to a line. -->
<script lang="ts">
	import ChevronDown from '@lucide/svelte/icons/chevron-down';
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import { blobUrl, type Api } from '../api/client';
	import Diff from '../content/Diff.svelte';
	import Source from '../content/Source.svelte';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';

	let { passage }: { passage: Api<'Passage'> } = $props();

	let open = $state(false);
	const Chevron = $derived(open ? ChevronDown : ChevronRight);
	const kinds = $derived({
		system: t('System prompt'),
		tool: t('Tool'),
		user: t('User'),
		assistant: t('Assistant'),
		reasoning: t('Reasoning'),
		call: t('Tool call'),
		result: t('Tool result'),
	});
	const changes = $derived({
		added: { tone: 'good', label: t('Added') },
		rewritten: { tone: 'warn', label: t('Rewritten') },
		removed: { tone: 'bad', label: t('Removed') },
	} as const);
	const change = $derived(passage.change && passage.change !== 'same' && changes[passage.change]);
</script>

<details bind:open>
	<summary>
		<span class="chevron soft"><Chevron size={14} /></span>
		<span class="kind">{kinds[passage.kind]}</span>
		<span class="truncate soft gist">{[passage.name, passage.text.slice(0, 160)].filter(Boolean).join(' · ')}</span>
		{#if passage.example}<Badge>{t('Primer')}</Badge>{/if}
		{#if change}<Badge tone={change.tone}>{change.label}</Badge>{/if}
		<small class="soft" title={t('{n} tokens', { n: passage.tokens })}>{exact(passage.tokens)}</small>
	</summary>
	{#if open}
		<div>
			{#if passage.diff}<Diff diff={passage.diff} />{/if}
			{#if passage.text}<Source text={passage.text} wrap />{/if}
			{#each passage.images ?? [] as hash, i (i)}<img src={blobUrl(hash)} alt={t('A picture in the request')} />{/each}
		</div>
	{/if}
</details>

<style>
	summary {
		display: flex;
		gap: 8px;
		align-items: center;
		height: var(--control);
		padding: 0 8px;
		border-radius: var(--radius-small);
		outline-offset: -2px;
		font-size: var(--type-small);
		cursor: pointer;

		&:hover {
			background: var(--hover);
		}

		&::-webkit-details-marker {
			display: none;
		}
	}

	.chevron {
		display: flex;
	}

	.kind {
		flex: none;
		font-weight: 500;
	}

	.gist {
		flex: 1;
	}

	small {
		flex: none;
		min-width: 28px;
		font-size: var(--type-caption);
		font-variant-numeric: tabular-nums;
		text-align: end;
	}

	div {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 8px;
		padding: 4px 0 12px;
	}

	img {
		max-width: 100%;
		max-height: 16rem;
		border-radius: var(--radius);
	}
</style>

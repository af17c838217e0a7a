<!-- @component Where the agent says that it is in a turn of several steps. -->
<script lang="ts">
	import Check from '@lucide/svelte/icons/check';
	import Circle from '@lucide/svelte/icons/circle';
	import CircleDot from '@lucide/svelte/icons/circle-dot';
	import type { Api } from '../api/client';
	import { t } from '../lang/lang.svelte';

	let { items, live }: { items: Api<'Todo'>[]; live: boolean } = $props();

	const done = $derived(items.filter(({ state }) => state === 'done').length);
	const marks = $derived({
		todo: { icon: Circle, label: t('To do') },
		doing: { icon: CircleDot, label: live ? t('Under way') : t('Left unfinished') },
		done: { icon: Check, label: t('Done') },
	});
</script>

<div class={['checklist', { live }]} role="group" aria-label={t('Checklist')}>
	<p class="soft" aria-live="polite">{t('{done} of {count} done', { done, count: items.length })}</p>
	<ol>
		{#each items as { text, state }, index (index)}
			{const mark = $derived(marks[state])}
			<li class={state}>
				<span class="mark" role="img" aria-label={mark.label} title={mark.label}><mark.icon size={14} /></span>
				<span class="text">{text}</span>
			</li>
		{/each}
	</ol>
</div>

<style>
	.checklist {
		padding: 10px 14px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
	}

	p {
		font-size: var(--type-caption);
		font-variant-numeric: tabular-nums;
	}

	ol {
		display: grid;
		gap: 4px;
		margin: 6px 0 0;
		padding: 0;
		list-style: none;
	}

	li {
		display: flex;
		gap: 8px;
		font-size: var(--type-ui);
		line-height: 1.5;
		transition: color var(--quick);
	}

	.mark {
		display: flex;
		flex: none;
		align-items: center;
		height: 1.5em;
		color: var(--ink-soft);
	}

	.text {
		min-width: 0;
		overflow-wrap: anywhere;
	}

	.done {
		color: var(--ink-soft);

		.mark {
			color: var(--good);
		}
	}

	.live .doing {
		font-weight: 500;

		.mark {
			color: var(--accent);
		}
	}
</style>

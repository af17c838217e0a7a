<!-- @component What one attempt at a step did, and what its check made of that. -->
<script lang="ts">
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import Source from '../content/Source.svelte';
	import { chatPath } from '../frame/route.svelte';
	import { compact, dateTime, dollars } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import { verdictOf, type Attempt } from './plans';

	let { attempt, open }: { attempt: Attempt; open?: boolean } = $props();
	const verdict = $derived(verdictOf(attempt));
	const { spent, check } = $derived(attempt);
	const facts = $derived([
		dateTime(attempt.started_at),
		spent.tokens && t('{count} tokens', { count: compact(spent.tokens) }),
		spent.dollars && dollars(spent.dollars),
	]);
</script>

<details {open}>
	<summary>
		<ChevronRight size={14} />
		<Badge tone={verdict.tone}>{verdict.label}</Badge>
		<span class="facts soft">{facts.filter(Boolean).join(' · ')}</span>
	</summary>
	<dl>
		{#if attempt.cut_off}<dt>{t('Cut off')}</dt>
			<dd>{t('A call was interrupted, and may have had its effect.')}</dd>{/if}
		{#if attempt.answer}<dt>{t('The agent said')}</dt>
			<dd>{attempt.answer}</dd>{/if}
		{#if attempt.error}<dt>{t('What went wrong')}</dt>
			<dd>{attempt.error}</dd>{/if}
		{#if attempt.changed}<dt>{t('Files that it wrote')}</dt>
			<dd><code>{attempt.changed.join('\n')}</code></dd>{/if}
		{#if check?.output}
			<dt>
				{check.exit === undefined
					? t('The check did not finish')
					: t('The check exited with {code}', { code: check.exit })}
			</dt>
			<dd><Source text={`$ ${check.command}\n${check.output}`} wrap /></dd>
		{/if}
		{#if attempt.ruling === 'retried'}<dt>{t('You had it tried again')}</dt>
			<dd>{attempt.note}</dd>{/if}
	</dl>
	{#if attempt.session_id}<a href={chatPath(attempt.session_id)}>{t('Open the transcript')}</a>{/if}
</details>

<style>
	details {
		font-size: var(--type-small);

		&[open] > summary > :global(svg) {
			rotate: 90deg;
		}
	}

	summary {
		display: flex;
		flex-wrap: wrap;
		gap: 0 6px;
		align-items: center;
		min-height: var(--control-small);
		border-radius: var(--radius-small);
		list-style: none;
		cursor: pointer;
	}

	@media (width < 30rem) {
		.facts {
			flex-basis: 100%;
			margin: 0 0 4px 20px;
			font-size: var(--type-caption);
		}
	}

	dl,
	a {
		margin-left: 20px;
	}

	dt {
		margin: 8px 0 2px;
		color: var(--ink-soft);
	}

	dd {
		white-space: pre-wrap;
		overflow-wrap: anywhere;

		> :global(div) {
			white-space: normal;
		}
	}

	a {
		display: inline-block;
		padding: 6px 0;
	}
</style>

<!-- @component What a leader was told of a worker's turn. It is on the agents' side, since the user did not say it. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import Markdown from '../content/Markdown.svelte';
	import { chatPath } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import { cardPath } from './paths';
	import Speech from './Speech.svelte';

	let { report, at }: { report: Api<'Report'>; at?: string } = $props();

	const { worker, session_id, status, card, text, error } = $derived(report);
	const outcome = $derived(
		(
			{
				completed: { label: t('Completed'), tone: 'good' },
				failed: { label: t('Failed'), tone: 'bad' },
				stopped: { label: t('Stopped'), tone: 'plain' },
				running: { label: t('Silent for long'), tone: 'warn' },
			} as const
		)[status],
	);
</script>

<Speech {worker} {at} label={t('Report from {name}', { name: worker })} href={chatPath(session_id)}>
	{#snippet marks()}
		<Badge tone={outcome.tone}>{outcome.label}</Badge>
		{#if card}<a href={cardPath(card)}>@#{card}</a>{/if}
	{/snippet}
	{#if text}<Markdown {text} />{/if}
	{#if error}<p class="error" data-tone={outcome.tone}>{error}</p>{/if}
	{#if !text && !error}<p class="soft">{t('It gave no answer.')}</p>{/if}
</Speech>

<style>
	.error {
		color: var(--tone);
		white-space: pre-line;
	}
</style>

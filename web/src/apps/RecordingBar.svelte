<!-- @component Says on every page that the microphone is on, or that audio has not reached its app. -->
<script lang="ts">
	import Square from '@lucide/svelte/icons/square';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import { clock } from '../voice/capture';
	import { appNamed, appPath, apps, opens, titleOf } from './apps.svelte';
	import { outbox } from './outbox.svelte';
	import { recorder, saveAudio } from './recorder.svelte';
	import type { Segment } from './segments';

	let now = $state(Date.now());

	const { take } = $derived(recorder);
	const stuck = $derived(outbox.held.filter(({ refusal }) => refusal || outbox.delay));

	void outbox.flush();

	$effect(() => {
		if (!take) return;
		const timer = setInterval(() => (now = Date.now()), 500);
		return () => clearInterval(timer);
	});

	// An app that is switched off, or has lost the capability, hears no more.
	$effect(() => {
		const app = appNamed(take?.app);
		if (take && apps.value && !(app && opens(app) && app.manifest.capabilities?.microphone)) void recorder.stop();
	});

	async function discard(some: Segment[]) {
		const text = t('This audio has not reached its app, and is nowhere else unless you have saved it.');
		if (await confirm({ title: t('Discard the audio?'), text, action: t('Discard') })) await outbox.discard(some);
	}
</script>

<svelte:window onbeforeunload={(event) => take && event.preventDefault()} />

{#if take}
	<section data-tone="bad" aria-label={t('Recording')}>
		<span class="dot"></span>
		<a href={appPath(take.app)}>{t('{name} is recording', { name: titleOf(take.app) })}</a>
		<span role="timer">{clock(Math.max(0, Math.floor((now - take.since) / 1000)))}</span>
		<Button small icon={Square} onclick={recorder.stop}>{t('Stop recording')}</Button>
	</section>
{/if}
{#each Map.groupBy(stuck, ({ app }) => app) as [app, some] (app)}
	{const refusal = $derived(some.find(({ refusal }) => refusal)?.refusal)}
	{const blanks = $derived({ name: titleOf(app), count: some.length, reason: refusal ?? outbox.delay })}
	<section data-tone="warn" aria-label={t('Undelivered audio')}>
		<span role="status">
			{refusal
				? t('{name} refused audio, which this browser keeps (parts: {count}). {reason}', blanks)
				: t('Audio for {name} waits in this browser (parts: {count}). {reason}', blanks)}
		</span>
		{#if refusal}<Button small onclick={() => outbox.retry(some)}>{t('Send again')}</Button>{/if}
		<Button small onclick={() => some.forEach(saveAudio)}>{t('Save the audio')}</Button>
		<Button small kind="quiet" onclick={() => discard(some)}>{t('Discard')}</Button>
	</section>
{/each}

<style>
	section {
		display: flex;
		flex: none;
		flex-wrap: wrap;
		gap: 4px 8px;
		align-items: center;
		justify-content: center;
		padding: 4px 16px;
		font-size: var(--type-small);
		color: var(--tone);
		background: var(--tone-soft);
		overflow-wrap: anywhere;
	}

	.dot {
		width: 8px;
		height: 8px;
		border-radius: var(--radius-round);
		background: var(--tone);
	}

	a {
		font-weight: 600;
		color: inherit;
		text-decoration: none;
	}

	[role='timer'] {
		font-variant-numeric: tabular-nums;
	}
</style>

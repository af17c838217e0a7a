<!-- @component All that led to an answer, folded into one line once the answer comes. -->
<script lang="ts">
	import Brain from '@lucide/svelte/icons/brain';
	import { duration } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Spinner from '../ui/Spinner.svelte';
	import CallLine from './CallLine.svelte';
	import { isOpen, type Arriving, type Turn } from './conversation.svelte';
	import Fold from './Fold.svelte';
	import Prose from './Prose.svelte';
	import { verbOf } from './tools';

	interface Props {
		turn: Turn;
		session: string;
		arriving?: Arriving;
		/** Its children work on while a turn waits for you. */
		doing: Arriving['doing'];
		answering: boolean;
	}

	let { turn, session, arriving, doing, answering }: Props = $props();

	/** A run may have thousands of steps. The latest are drawn first. */
	const batch = 60;
	let most = $state(batch);

	// Lasting notes and the checklist have places of their own in the turn.
	const steps = $derived(
		turn.steps.filter(
			({ kind, passing, call }) => (kind !== 'note' || passing) && !(call?.checklist && call.status !== 'failed'),
		),
	);
	const skipped = $derived(Math.max(0, steps.length - most));
	const calls = $derived(steps.filter(({ call }) => call).length);
	const working = $derived(isOpen(turn) && !answering);
	const hasWork = $derived(
		steps.some(({ kind }) => kind !== 'steer') || !!arriving?.reasoning || !!arriving?.calling[0],
	);

	const summary = $derived.by(() => {
		if (turn.status === 'waiting') return t('Waiting for you');
		if (working) return calls > 0 ? t('Working…') : t('Thinking…');
		const count = calls === 1 ? t('1 step') : t('{count} steps', { count: calls });
		if (!turn.ended_at) return calls > 0 ? count : t('Reasoning');
		const time = duration(Date.parse(turn.ended_at) - Date.parse(turn.at));
		return calls > 0 ? `${t('Worked for {time}', { time })} · ${count}` : t('Thought for {time}', { time });
	});
</script>

{#snippet heading()}
	{#if working && turn.status !== 'waiting'}<Spinner />{/if}
	<span>{summary}</span>
{/snippet}

{#snippet reasoning(text: string, streaming: boolean)}
	<Fold usually={streaming || calls === 0}>
		{#snippet line()}<Brain size={14} /><span>{t('Reasoning')}</span>{/snippet}
		<div class="words soft"><Prose {text} {session} {streaming} /></div>
	</Fold>
{/snippet}

{#if hasWork}
	<Fold usually={working} line={heading}>
		<div class="steps">
			{#if skipped > 0}
				<button class="more soft" onclick={() => (most += 4 * batch)}>{t('Show earlier steps')}</button>
			{:else if turn.omitted}
				<p class="more soft">{t('{count} earlier steps are stored, and too long to show.', { count: turn.omitted })}</p>
			{/if}
			{#each steps.slice(skipped) as { kind, text = '', call }, index (skipped + index)}
				{#if call?.children}
					<Lazy load={() => import('./Children.svelte')} {call} {session} {doing} />
				{:else if call}
					<CallLine {call} output={arriving?.output[call.index]} />
				{:else if kind === 'reasoning'}
					{@render reasoning(text, false)}
				{:else if kind === 'note'}
					<p class="words soft">{t('Trying again after: {text}', { text })}</p>
				{:else if kind === 'steer'}
					<p class="more soft truncate">{t('You added: {text}', { text })}</p>
				{:else}
					<div class="words"><Prose {text} {session} /></div>
				{/if}
			{/each}
			{#if arriving?.reasoning}{@render reasoning(arriving.reasoning, true)}{/if}
			{#if arriving?.calling[0]}
				{#if arriving.text}<div class="words"><Prose text={arriving.text} {session} streaming /></div>{/if}
				{#each arriving.calling as tool, index (index)}<p class="more soft"><Spinner />{verbOf(tool).label}</p>{/each}
			{/if}
		</div>
	</Fold>
{:else if working}
	<p class="more soft">{@render heading()}</p>
{/if}

<style>
	.steps {
		margin: 2px 0 4px 7px;
		padding-left: 16px;
		border-left: 1px solid var(--line-strong);
	}

	.words {
		padding: 4px 0;
		font-size: var(--type-ui);
	}

	.more {
		display: flex;
		gap: 8px;
		align-items: center;
		font-size: var(--type-small);
		line-height: var(--control-small);

		&.truncate {
			display: block;
		}
	}
</style>

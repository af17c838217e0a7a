<script lang="ts">
	import { api, byId } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import { stricter, withholds, wordsFor } from '../retention/levels';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Notice from '../ui/Notice.svelte';
	import Bubble from './Bubble.svelte';
	import { isOpen, type Conversation, type Turn } from './conversation.svelte';
	import Footer from './Footer.svelte';
	import Process from './Process.svelte';
	import Prose from './Prose.svelte';
	import { resend } from './resend';

	let { turn, conversation, record }: { turn: Turn; conversation: Conversation; record: boolean } = $props();

	const session = $derived(conversation.id);
	const retention = $derived(stricter(turn.retention, conversation.retention));
	const arriving = $derived(turn.status === 'running' ? conversation.arriving : undefined);
	const answering = $derived(arriving?.calling.length === 0 ? arriving.text : '');
	const answer = $derived([turn.answer, answering].filter(Boolean).join('\n\n'));
	const inRoom = $derived(!!turn.input.to);
	const waitsItsTurn = $derived(turn.status === 'queued' && turn !== conversation.current);
	const steers = $derived(turn.steps.filter(({ kind }) => kind === 'steer'));
	const cards = $derived(turn.steps.flatMap(({ call }) => call?.card ?? []));
	// The error may repeat a note.
	const notes = $derived(
		[
			...new Set(turn.steps.filter(({ kind, passing }) => kind === 'note' && !passing).map(({ text = '' }) => text)),
		].filter((note) => !turn.error?.includes(note)),
	);
</script>

{#snippet queued()}
	{#if waitsItsTurn}
		<span class="soft">{t('Queued')}</span>
		<Button small kind="quiet" onclick={() => api.POST('/api/runs/{id}/stop', byId(turn.run_id))}>{t('Cancel')}</Button>
	{/if}
{/snippet}

<article
	data-turn={turn.number}
	tabindex="-1"
	aria-label={t('Turn {number}', { number: turn.number })}
	aria-busy={!!arriving}
>
	{#if turn.input.check}<Lazy load={() => import('./Check.svelte')} {turn} output={arriving?.output[0]} />
	{:else if turn.input.by_agent}
		<Lazy load={() => import('../team/FromAgent.svelte')} message={turn.input} at={turn.at} marks={queued} />
	{:else}
		{#if turn.input.reply_to}<Lazy
				load={() => import('../rooms/Replying.svelte')}
				{session}
				to={turn.input.reply_to}
			/>{/if}
		<Bubble
			message={turn.input}
			at={turn.at}
			withheld={withholds(retention)}
			onedit={isOpen(turn) || record || conversation.hasPost ? undefined : (text) => resend(conversation, turn, text)}
		>
			{#if withholds(retention)}
				<span title={wordsFor(retention).help}><Badge tone="accent">{wordsFor(retention).label}</Badge></span>
			{/if}
			{@render queued()}
		</Bubble>{/if}
	{#each steers as steer, index (index)}
		<Bubble message={steer}><span>{t('Added while it worked')}</span></Bubble>
	{/each}

	{#if !waitsItsTurn}
		{#if inRoom}<Lazy load={() => import('../rooms/Answers.svelte')} {turn} {conversation} />
		{:else if !turn.input.check}<Process
				{turn}
				{session}
				{arriving}
				doing={conversation.arriving.doing}
				answering={!!answering}
			/>{/if}
		{#if turn.checklist}<Lazy
				load={() => import('./Checklist.svelte')}
				items={turn.checklist}
				live={isOpen(turn)}
			/>{/if}
		{#each notes as note (note)}<Notice>{note}</Notice>{/each}
		{#if answer && !inRoom}<div class="answer"><Prose text={answer} {session} streaming={!!arriving} /></div>{/if}
		{#if cards.length > 0}<Lazy load={() => import('../apps/Cards.svelte')} {cards} />{/if}
		{#if turn.presented}<Lazy load={() => import('./Presented.svelte')} files={turn.presented} />{/if}
		{#if turn.wait && turn.card}
			{#key turn.wait.id}<Lazy
					load={() => import('./WaitCard.svelte')}
					wait={turn.wait}
					card={turn.card}
					withheld={!conversation.retention || withholds(retention)}
				/>{/key}
		{/if}
		{#if turn.error && !inRoom}<Notice tone={turn.status === 'failed' ? 'bad' : 'plain'}>
				{turn.error}{#snippet action()}{#if turn.status === 'failed'}<Button small href="/settings/models">
							{t('Settings')}
						</Button>{/if}{/snippet}
			</Notice>{/if}
		{#if !isOpen(turn)}
			{#if turn.changes}<Lazy
					load={() => import('./ChangedFiles.svelte')}
					{turn}
					changes={turn.changes}
					fixed={conversation.isChild}
				/>{/if}
			<Footer {turn} {conversation} {record} />
		{/if}
	{/if}
</article>

<style>
	article {
		display: flex;
		flex-direction: column;
		gap: 8px;
		min-width: 0;
		outline: none;
		scroll-margin-top: 8px;

		/* A turn's lesser controls show while it is pointed at, or holds the focus. */
		@media (hover: hover) {
			&:not(:hover, :focus-within) :global(.on-hover) {
				opacity: 0;
			}
		}
	}

	.answer {
		min-width: 0;
		font-size: var(--type-body);
	}
</style>

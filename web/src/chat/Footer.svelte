<script lang="ts">
	import Activity from '@lucide/svelte/icons/activity';
	import BookOpen from '@lucide/svelte/icons/book-open';
	import GitFork from '@lucide/svelte/icons/git-fork';
	import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
	import { config } from '../api/shared';
	import ActionMenu from '../apps/ActionMenu.svelte';
	import { actionsOn } from '../apps/actions';
	import { compact, dollars, exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import { panel } from '../panel/panel.svelte';
	import Badge from '../ui/Badge.svelte';
	import CopyButton from '../ui/CopyButton.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import type { Conversation, Turn } from './conversation.svelte';
	import { fork, retry } from './resend';
	import TurnMenu from './TurnMenu.svelte';

	let { turn, conversation, record }: { turn: Turn; conversation: Conversation; record: boolean } = $props();
	let listing = $state(false);

	const { input = 0, output = 0, cache_read: cached = 0 } = $derived(turn.usage);
	const facts = $derived([
		turn.model,
		input > 0 && t('{count} tokens', { count: compact(input + output) }),
		turn.cost > 0 && dollars(turn.cost),
	]);
</script>

<footer>
	{#if turn.status === 'stopped'}<span class="stopped"><Badge>{t('Stopped')}</Badge></span>{/if}
	{#if turn.answer}<CopyButton text={turn.answer} label={t('Copy the answer')} />{/if}
	{#if turn.answer && config.value?.config.routes?.speech}<Lazy
			load={() => import('../voice/ReadAloud.svelte')}
			markdown={turn.answer}
		/>{/if}
	{#if turn.answer}<ActionMenu items={actionsOn('message', () => ({ text: turn.answer }))} />{/if}
	{#if !record}
		<!-- Sent again, another agent's words would become the user's. -->
		{#if !turn.input.by_agent}<IconButton
				small
				icon={RotateCcw}
				label={t('Retry')}
				onclick={() => retry(conversation, turn)}
			/>{/if}
		{#if !turn.input.to}<IconButton
				small
				icon={GitFork}
				label={t('Fork from here')}
				onclick={() => fork(conversation, turn)}
			/>{/if}
	{/if}
	{#if turn.model}
		<IconButton small icon={Activity} label={t('Show the trace')} onclick={() => panel.showTrace(turn.run_id)} />
	{/if}
	{#if !conversation.isChild}<TurnMenu {turn} {conversation} />{/if}
	{#if turn.recalled}
		{const label = $derived(t('Memories it was given: {count}', { count: turn.recalled }))}
		<button class="facts given soft" aria-label={label} title={label} onclick={() => (listing = true)}>
			<BookOpen size={14} />{turn.recalled}
		</button>
	{/if}
	{#if turn.input.to}<span class="facts soft truncate">{facts.filter(Boolean).join(' · ')}</span>{:else if turn.model}
		<button
			class="facts soft truncate"
			title={t('{input} in, {cached} of them cached; {output} out. Click to inspect the requests.', {
				input: exact(input),
				cached: exact(cached),
				output: exact(output),
			})}
			onclick={() => panel.showRequests(turn.run_id)}
		>
			{facts.filter(Boolean).join(' · ')}
		</button>
	{/if}
</footer>
{#if listing}<Lazy
		load={() => import('../memory/Given.svelte')}
		run={turn.run_id}
		onclose={() => (listing = false)}
	/>{/if}

<style>
	footer {
		display: flex;
		align-items: center;
		margin: -2px 0 0 -6px;
	}

	.stopped {
		display: flex;
		margin: 0 6px;
	}

	.facts {
		align-content: center;
		height: var(--control-small);
		padding: 0 8px;
		border-radius: var(--radius);
		font-size: var(--type-caption);

		&:is(button):hover {
			background: var(--selected);
		}
	}

	.given {
		display: flex;
		flex: none;
		gap: 4px;
		align-items: center;
	}
</style>

<!-- @component The answers of a room's turn, a bubble for each member addressed. -->
<script lang="ts">
	import CircleStop from '@lucide/svelte/icons/circle-stop';
	import Reply from '@lucide/svelte/icons/reply';
	import { api, byId } from '../api/client';
	import type { Conversation, Turn } from '../chat/conversation.svelte';
	import Prose from '../chat/Prose.svelte';
	import { draftOf } from '../composer/draft.svelte';
	import { chatPath } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Speech from '../team/Speech.svelte';
	import Badge from '../ui/Badge.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Notice from '../ui/Notice.svelte';
	import Spinner from '../ui/Spinner.svelte';
	import { answersOf, focusMessage } from './answers';
	import { called } from './words';

	let { turn, conversation }: { turn: Turn; conversation: Conversation } = $props();

	const session = $derived(conversation.id);
	const answers = $derived(answersOf(turn));
	const { text, calling, doing } = $derived(conversation.arriving);
	/** Only a member that answers alone is streamed. */
	const arriving = $derived(answers.length === 1 && calling.length === 0 ? text : '');

	function reply(agent: string) {
		draftOf(session).change({ reply_to: { turn: turn.number, agent } });
		focusMessage();
	}
</script>

{#each answers as { agent = '', name, call, index, status, answer, error, read_only, session_id, run_id } (index)}
	{const who = $derived(called(agent, name))}
	{const open = $derived(status === 'queued' || status === 'running' || status === 'waiting')}
	<Speech {agent} worker={who} label={t('Answer from {name}', { name: who })} href={session_id && chatPath(session_id)}>
		{#snippet marks()}
			{#if status === 'stopped' && answer}<Badge>{t('Stopped')}</Badge>{/if}
			{#if read_only}<span class="soft note" title={t('Several that answer at once can change nothing.')}>
					{t('Read-only')}
				</span>{/if}
			{#if !open && answer}
				<IconButton small icon={Reply} label={t('Reply to {name}', { name: who })} onclick={() => reply(agent)} />
			{:else if open && run_id && answers.length > 1}
				<IconButton
					small
					icon={CircleStop}
					label={t('Stop {name}', { name: who })}
					onclick={() => api.POST('/api/runs/{id}/stop', byId(run_id))}
				/>
			{/if}
		{/snippet}
		{#if answer}<Prose text={answer} {session} />
		{:else if status === 'waiting'}<p class="soft note">{t('Waiting for you')}</p>
		{:else if open && arriving}<Prose text={arriving} {session} streaming />
		{:else if open}<p class="soft note">
				<Spinner /><span class="truncate">{doing[`${call}.${index}`] || t('Thinking…')}</span>
			</p>
		{:else if !error}<p class="soft note">{status === 'stopped' ? t('Stopped') : t('It gave no answer.')}</p>{/if}
		{#if error}<Notice tone="bad">{error}</Notice>{/if}
	</Speech>
{/each}
{#if turn.error && !answers.some(({ error }) => error)}<Notice tone="bad">{turn.error}</Notice>{/if}

<style>
	.note {
		display: flex;
		gap: 8px;
		align-items: center;
		font-size: var(--type-small);
	}

	span.note {
		flex: none;
		font-size: var(--type-caption);
	}
</style>

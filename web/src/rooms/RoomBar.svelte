<!-- @component Who is in a room, and who is answering now. To press one is to mention it. -->
<script lang="ts">
	import Users from '@lucide/svelte/icons/users';
	import type { Api } from '../api/client';
	import type { Conversation } from '../chat/conversation.svelte';
	import { draftOf } from '../composer/draft.svelte';
	import { offer } from '../frame/actions.svelte';
	import { t } from '../lang/lang.svelte';
	import Avatar from '../ui/Avatar.svelte';
	import Badge from '../ui/Badge.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Spinner from '../ui/Spinner.svelte';
	import { answersOf, focusMessage } from './answers';
	import Members from './Members.svelte';
	import { called } from './words';

	let { room, conversation }: { room: Api<'Room'>; conversation: Conversation } = $props();
	let editing = $state(false);

	const now = $derived(conversation.current ? answersOf(conversation.current) : []);
	const edit = $derived({ label: t('Change members'), icon: Users, run: () => (editing = true) });

	function mention(name: string) {
		const draft = draftOf(room.id);
		draft.change({ text: `${draft.value.text.replace(/\S$/, '$& ')}@${name} ` });
		focusMessage();
	}

	offer(() => [edit]);
</script>

<div class="bar" role="group" aria-label={t('Members')}>
	<div class="members">
		{#each room.members as { agent, name, primary, problem } (agent)}
			{const status = $derived(now.find((answer) => answer.agent === agent)?.status)}
			<button title={problem ?? t('Mention {name}', { name: called(agent) })} onclick={() => mention(name)}>
				<Avatar {agent} />
				<span class="truncate">{called(agent)}</span>
				{#if problem}<Badge tone="bad">{t('Removed')}</Badge>
				{:else if status === 'waiting'}<Badge tone="warn">{t('Needs you')}</Badge>
				{:else if status === 'running'}<span class="now" role="img" aria-label={t('Answering')}><Spinner /></span>{/if}
				{#if primary}<small class="soft">{t('Primary')}</small>{/if}
			</button>
		{/each}
	</div>
	<IconButton small icon={edit.icon} label={edit.label} onclick={edit.run} />
</div>

{#if editing}<Members {room} onclose={() => (editing = false)} />{/if}

<style>
	.bar {
		display: flex;
		flex: none;
		gap: 4px;
		align-items: center;
		margin-top: -6px;
		padding: 0 14px 6px;
		border-bottom: 1px solid var(--line);
		font-size: var(--type-small);
	}

	.members {
		display: flex;
		flex: 1;
		gap: 2px;
		min-width: 0;
		overflow-x: auto;
		scrollbar-width: none;
	}

	.members button {
		display: flex;
		flex: none;
		gap: 6px;
		align-items: center;
		max-width: 16rem;
		height: var(--control-small);
		padding: 0 8px 0 6px;
		border-radius: var(--radius);
		outline-offset: -2px;

		&:hover {
			background: var(--hover);
		}
	}

	.now {
		display: flex;
	}

	small {
		flex: none;
		font-size: var(--type-caption);
	}
</style>

<script lang="ts">
	import MessageCircleOff from '@lucide/svelte/icons/message-circle-off';
	import { untrack } from 'svelte';
	import { api, body, byId, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import Composer from '../composer/Composer.svelte';
	import { draftOf } from '../composer/draft.svelte';
	import { chatPath } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { whenSeen } from '../home/looking.svelte';
	import { t } from '../lang/lang.svelte';
	import { withholds } from '../retention/levels';
	import { branchOf, successorOf } from '../team/tree';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Notice from '../ui/Notice.svelte';
	import { Conversation } from './conversation.svelte';
	import Header from './Header.svelte';
	import Transcript from './Transcript.svelte';

	let props: { id: string } = $props();

	const id = untrack(() => props.id);
	const draft = draftOf(id);
	const session = new Query(() => body(api.GET('/api/sessions/{id}', byId(id))), 'sessions');
	const conversation = new Conversation(id, () => session.value);
	let transcript = $state<Transcript>();

	const record = $derived(!!session.value && session.value.purpose !== 'conversation');
	const isRoom = $derived(session.value?.post === 'room');
	const room = new Query(async () => (isRoom ? body(api.GET('/api/rooms/{id}', byId(id))) : undefined), 'settings');
	const parent = $derived(session.value?.parent_id);
	const branch = $derived(branchOf(session.value?.project_id));
	const successor = $derived(session.value && successorOf(session.value));
	const asking = $derived(
		branch?.leader.session_id === id ? branch.workers.filter(({ light }) => light === 'needs_you') : [],
	);

	$effect(() => session.value && draft.withhold(withholds(session.value.retention)));

	whenSeen(
		() => conversation.turns?.filter(({ ended_at }) => ended_at).length || undefined,
		() => api.POST('/api/sessions/{id}/seen', byId(id)),
	);

	async function change(changed: Api<'Changed'>) {
		session.set(await body(api.PATCH('/api/sessions/{id}', { ...byId(id), body: changed })));
	}

	const drafted = $derived(
		conversation.turns?.some(({ steps }) => steps.some(({ call }) => call?.tool === 'draft_plan')),
	);

	const stop = $derived.by(() => {
		const run = conversation.current?.run_id;
		return run ? () => api.POST('/api/runs/{id}/stop', byId(run)) : undefined;
	});
</script>

{#if conversation.gone}
	<TopBar />
	<Empty icon={MessageCircleOff} title={t('This chat is not here')} help={conversation.gone}>
		{#snippet action()}<Button href="/">{t('New chat')}</Button>{/snippet}
	</Empty>
{:else}
	<Header session={session.value} onjump={(number) => transcript?.jumpTo(number)} />
	{#if room.value}<Lazy load={() => import('../rooms/RoomBar.svelte')} room={room.value} {conversation} />{/if}
	<Transcript bind:this={transcript} {conversation} record={record || !!successor} />
	{#if asking.length > 0}<Lazy load={() => import('../team/Asking.svelte')} workers={asking} />{/if}
	{#if session.value?.channel}<Lazy load={() => import('./Undelivered.svelte')} session={id} />{/if}
	{#if drafted}<Lazy load={() => import('../plans/Drafted.svelte')} session={id} />{/if}
	{#if record}
		<div class="closed">
			<Notice>
				{session.value?.lasting
					? t('This is one member’s own context in a room, with all its steps.')
					: parent
						? t('This is a subagent’s work for another chat, which gets its answer.')
						: t('This is the record of one run of an automation, or one step of a plan. It is in no list of chats.')}
				{#snippet action()}
					{#if stop}<Button small onclick={stop}>{t('Stop')}</Button>{:else if parent}<Button
							small
							href={chatPath(parent)}
						>
							{t('Back to that chat')}
						</Button>{:else}<Button small href="/automations">
							{t('Automations')}
						</Button>{/if}
				{/snippet}
			</Notice>
		</div>
	{:else if session.value?.trashed}
		<div class="closed">
			<Notice>
				{t('This chat is in the trash. Restore it to go on.')}
				{#snippet action()}<Button small onclick={() => change({ trashed: false })}>{t('Restore')}</Button>{/snippet}
			</Notice>
		</div>
	{:else if successor}
		<div class="closed">
			<Notice>
				{t('This leader has been replaced, so its chat can only be read.')}
				{#snippet action()}<Button small href={chatPath(successor.session_id)}>
						{t('Go to the leader')}
					</Button>{/snippet}
			</Notice>
		</div>
	{:else}
		<Composer
			{draft}
			{stop}
			settings={session.value}
			asking={conversation.current?.wait?.question ? conversation.current : undefined}
			waiting={!!conversation.current?.wait}
			members={room.value?.members}
			context={conversation.context}
			onchoose={change}
			onsend={() => transcript?.follow()}
		/>
	{/if}
{/if}

<style>
	.closed {
		width: min(var(--column), 100% - 32px);
		margin: 0 auto 16px;
	}
</style>

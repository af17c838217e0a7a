<script lang="ts">
	import type { Api } from '../api/client';
	import Execution from '../automations/Execution.svelte';
	import Record from '../automations/Record.svelte';
	import { line, statusOf } from '../automations/words';
	import { chatPath } from '../frame/route.svelte';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import type { Home } from './home.svelte';
	import Part from './Part.svelte';

	let { home, shown }: { home: Home; shown: Api<'Home'> } = $props();

	interface Row {
		key: string;
		at?: string;
		streak?: Api<'Streak'>;
		plan?: Api<'Plan'>;
		chat?: Api<'Answered'>;
	}

	const rows = $derived.by(() => {
		const { executions, plans, conversations } = shown.finished;
		const all: Row[] = [
			...executions.items.map((streak) => ({ key: streak.latest.id, at: streak.latest.ended_at, streak })),
			...plans.items.map((plan) => ({ key: plan.id, at: plan.changed_at, plan })),
			...conversations.items.map((chat) => ({ key: chat.session_id, at: chat.ended_at, chat })),
		];
		return all.sort((a, b) => Date.parse(b.at ?? '') - Date.parse(a.at ?? ''));
	});
	const hasEarlier = $derived(Date.parse(shown.since) > 0);
</script>

<Part title={t('Finished')} lists={shown.finished} onmore={home.showMore}>
	{#snippet actions()}
		{#if hasEarlier}<Button small kind="quiet" onclick={() => home.showEarlier(shown)}>{t('Show earlier')}</Button>{/if}
		{#if rows.length > 0}<Button small kind="quiet" onclick={() => home.clear(shown)}>{t('Clear')}</Button>{/if}
	{/snippet}
	{#each rows as { key, streak, plan, chat } (key)}
		{#if streak}
			<Execution execution={streak.latest} count={streak.count} named />
		{:else if plan}
			<Lazy load={() => import('./PlanRow.svelte')} {plan} />
		{:else if chat}
			<Record
				title={chat.title || t('Untitled')}
				standing={statusOf(chat)}
				detail={line(t('Chat'), dateTime(chat.ended_at))}
				reason={chat.error}
			>
				{#snippet actions()}<Button small href={chatPath(chat.session_id)}>{t('Open the chat')}</Button>{/snippet}
				{#if chat.answer}<p>{chat.answer}</p>{/if}
			</Record>
		{/if}
	{:else}
		<p class="nothing soft">
			{hasEarlier
				? t('Nothing since {time}.', { time: dateTime(shown.since) })
				: t('Nothing yet. Reminders and results will appear here.')}
		</p>
	{/each}
</Part>

<style>
	.nothing {
		padding: 12px 16px;
	}
</style>

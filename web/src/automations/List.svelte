<script lang="ts">
	import AlarmClock from '@lucide/svelte/icons/alarm-clock';
	import Play from '@lucide/svelte/icons/play';
	import Plus from '@lucide/svelte/icons/plus';
	import { api } from '../api/client';
	import { go, route } from '../frame/route.svelte';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Item from '../settings/Item.svelte';
	import Page from '../settings/Page.svelte';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Segmented from '../ui/Segmented.svelte';
	import { runNow } from './actions';
	import Active from './Active.svelte';
	import Form from './Form.svelte';
	import Paged from './Paged.svelte';
	import { automationPath, line, nextOf, stateOf, statusOf, type Automation } from './words';

	let only = $state<'current' | 'over'>('current');
	let q = $state('');
	const shelves = $derived([
		{ value: 'current' as const, label: t('Current') },
		{ value: 'over' as const, label: t('Ended') },
	]);

	const closeForm = () => route.query.has('new') && go('/automations', { replace: true });
</script>

{#snippet row(automation: Automation)}
	{const { id, name, words, last, warning, state } = $derived(automation)}
	{const standing = $derived(stateOf(automation))}
	<Item title={name} href={automationPath(id)} detail={line(words, nextOf(automation))} problem={warning}>
		{#snippet badges()}
			{#if standing && state !== 'over'}<Badge tone={standing.tone}>{standing.label}</Badge>{/if}
			{#if last?.ended_at && state !== 'failing'}
				<span class="last" data-tone={statusOf(last).tone} title={dateTime(last.slot)}>
					{t('Last run: {status}', { status: statusOf(last).label })}
				</span>
			{/if}
		{/snippet}
		{#snippet actions()}
			<IconButton icon={Play} label={t('Run now')} onclick={() => runNow(automation)} />
			<Active {automation} />
		{/snippet}
	</Item>
{/snippet}

{#snippet empty()}
	{#if q.trim()}
		<Empty title={t('No automation has that in its name')} help={t('Try other words, or look among the others.')} />
	{:else if only === 'over'}
		<Empty title={t('None has ended')} help={t('One that runs only once moves here afterwards, with its result.')} />
	{:else}
		<Empty
			icon={AlarmClock}
			title={t('Nothing is scheduled')}
			help={t(
				'Make one here, or say in any chat: “Remind me at six”, or “Every weekday, check this page and tell me what changed”.',
			)}
		/>
	{/if}
{/snippet}

<Page title={t('Automations')} help={t('Reminders, and work that Keel does by itself at set times.')}>
	{#snippet actions()}
		<Button kind="primary" icon={Plus} onclick={() => go('/automations?new', { replace: true })}>
			{t('New automation')}
		</Button>
	{/snippet}
	<div class="filters">
		<Segmented label={t('Show')} options={shelves} bind:value={only} />
		<input
			type="search"
			aria-label={t('Search by name')}
			placeholder={t('Search by name')}
			maxlength="200"
			bind:value={q}
		/>
	</div>
	<Paged
		filter={only + q}
		load={(paging) => api.GET('/api/automations', { params: { query: { ...paging, only, q } } })}
		{row}
		{empty}
	/>
</Page>

{#if route.query.has('new')}<Form onclose={closeForm} />{/if}

<style>
	.filters {
		display: flex;
		gap: 8px;
		justify-content: space-between;
		margin-bottom: -12px;
	}

	input {
		flex: 0 1 14rem;
	}

	.last {
		font-size: var(--type-caption);
		color: var(--ink-soft);

		&:is([data-tone='bad'], [data-tone='warn']) {
			color: var(--tone);
		}
	}
</style>

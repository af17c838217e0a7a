<script lang="ts">
	import ChartColumn from '@lucide/svelte/icons/chart-column';
	import { all, api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { agentNamed } from '../api/shared';
	import { compact, dollars } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Page from '../settings/Page.svelte';
	import { nameOf } from '../sidebar/agents';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Segmented from '../ui/Segmented.svelte';
	import Chart from './Chart.svelte';
	import { dayName, everyDay, firstOfLast, type Row } from './days';
	import { figures, tokens } from './figures';
	import Table from './Table.svelte';

	let period = $state('30');
	let key = $state<'model' | 'agent' | 'channel'>('model');
	let form = $state('chart');

	const report = new Query(async () => {
		const [from, grouped] = [firstOfLast(Number(period)), key];
		const rows = (...by: string[]) =>
			all((paging) => api.GET('/api/usage', { params: { query: { ...paging, from, by } } }));
		const [[total], days, groups] = await Promise.all([rows(), rows('day'), rows(grouped)]);
		return { from, grouped, total, days, groups: groups.toSorted((a, b) => b.cost - a.cost || tokens(b) - tokens(a)) };
	}, 'sessions');

	const periods = $derived(
		['7', '30', '90', '365'].map((value) => ({ value, label: t('{count} days', { count: value }) })),
	);
	const keys = $derived({ model: t('Model'), agent: t('Agent'), channel: t('Channel') });
	const channels: Record<string, string> = $derived({
		web: t('Web app'),
		terminal: t('Terminal'),
		editor: t('Editor'),
		api: 'API',
		openai: t('OpenAI-compatible API'),
		command: t('Commands'),
		automation: t('Automations'),
		plan: t('Plans'),
		leader: t('Workers'),
		workers: t('Workers’ reports'),
		wechat: t('WeChat'),
		feishu: t('Feishu'),
	});
	const tokenSeries = $derived([
		{ label: t('New input'), of: ({ usage }: Row) => (usage.input ?? 0) - (usage.cache_read ?? 0) },
		{ label: t('Cached input'), of: ({ usage }: Row) => usage.cache_read ?? 0 },
		{ label: t('Output'), of: ({ usage }: Row) => usage.output ?? 0 },
	]);

	const groupName = ({ model, agent, channel = '' }: Row) =>
		model ?? (agent ? nameOf(agentNamed(agent) ?? { id: agent }) : (channels[channel] ?? channel));
</script>

<Page title={t('Usage')} help={t('The tokens and money that models have taken.')}>
	{#snippet actions()}<Segmented label={t('Period')} options={periods} bind:value={period} />{/snippet}
	<Loaded query={report}>
		{#snippet children({ from, grouped, total, days, groups })}
			{#if total}
				<dl>
					{#each figures() as { label, of } (label)}
						<div>
							<dt class="soft">{label}</dt>
							<dd>{of(total)}</dd>
						</div>
					{/each}
				</dl>
				<section>
					<header>
						<h3>{t('By day')}</h3>
						<Segmented
							label={t('Show as')}
							options={[
								{ value: 'chart', label: t('Chart') },
								{ value: 'table', label: t('Table') },
							]}
							bind:value={form}
						/>
					</header>
					{#if form === 'table'}
						<Table label={t('By day')} key={t('Day')} rows={days} name={({ day = '' }) => dayName(day)} />
					{:else}
						{const filled = $derived(everyDay(from, days))}
						<Chart title={t('Tokens')} days={filled} series={tokenSeries} format={compact} />
						{#if total.cost > 0}
							<Chart
								title={t('Cost')}
								days={filled}
								series={[{ label: t('Total'), of: (row) => row.cost }]}
								format={dollars}
							/>
						{/if}
					{/if}
				</section>
				<section>
					<header>
						<h3>{t('Breakdown')}</h3>
						<Segmented
							label={t('Group by')}
							options={(['model', 'agent', 'channel'] as const).map((value) => ({ value, label: keys[value] }))}
							bind:value={key}
						/>
					</header>
					<Table label={t('Breakdown')} key={keys[grouped]} rows={groups} name={groupName} />
					<p class="soft">{t('Costs are in US dollars, and leave out any model whose price is not known.')}</p>
				</section>
			{:else}
				<Empty
					icon={ChartColumn}
					title={t('No usage in this period')}
					help={t('Each reply of a model is counted here.')}
				>
					{#snippet action()}<Button href="/">{t('New chat')}</Button>{/snippet}
				</Empty>
			{/if}
		{/snippet}
	</Loaded>
</Page>

<style>
	dl {
		display: grid;
		grid-template-columns: repeat(auto-fit, minmax(6.75rem, 1fr));
		gap: 16px;
		padding: 16px;
		border-radius: var(--radius-large);
		background: var(--surface-sunken);
	}

	dt,
	p {
		font-size: var(--type-caption);
	}

	dd {
		font-size: var(--type-title);
		font-weight: 600;
		white-space: nowrap;
	}

	section {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
	}

	header {
		display: flex;
		align-items: center;
		justify-content: space-between;
	}
</style>

<!-- @component A run's requests to models, and the inspector of one of them. -->
<script lang="ts">
	import { all, api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { exact, duration } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Inspector from './Inspector.svelte';
	import { panel } from './panel.svelte';
	import Row from './Row.svelte';
	import { roving } from './rows';

	let { run, revision }: { run: string; revision: number } = $props();

	const requests = new Query(() => {
		void revision;
		return all((query) => api.GET('/api/runs/{id}/requests', { params: { path: { id: run }, query } }));
	});
	// The first, since the last would change under the reader while the run goes on.
	const shown = $derived(requests.value?.find(({ id }) => id === panel.chosen.request) ?? requests.value?.[0]);
	const purposes = $derived({
		conversation: '',
		summary: t('For a summary'),
		title: t('For the title'),
		reflection: t('For reflection'),
		vision: t('To look at an image'),
		digest: t('For the digest'),
	});
</script>

<Loaded query={requests}>
	{#snippet children(items)}
		{#if shown}
			<div role="listbox" aria-label={t('Requests')} {@attach roving}>
				{#each items as request, i (request.id)}
					<Row
						role="option"
						aria-selected={request.id === shown.id}
						onclick={() => panel.showRequests(run, request.id)}
					>
						<span class="soft number">{i + 1}</span>
						<span class="truncate">{request.model}</span>
						{#if purposes[request.purpose]}<Badge>{purposes[request.purpose]}</Badge>{/if}
						{#if request.status === 'failed'}<Badge tone="bad">{t('Failed')}</Badge>{/if}
						<small class="soft">
							{#if request.status === 'open'}
								{t('No reply')}
							{:else}
								{#if request.usage.input}{t('{n} tokens', { n: exact(request.usage.input) })} ·{/if}
								{duration(request.took_ms)}
							{/if}
						</small>
					</Row>
				{/each}
			</div>
			{#key shown.id}<Inspector request={shown} />{/key}
		{:else}
			<Empty title={t('This turn has made no request')} help={t('Choose another turn above.')} />
		{/if}
	{/snippet}
</Loaded>

<style>
	div {
		flex: none;
		max-height: calc(5.5 * var(--control-small));
		margin-top: -8px;
		overflow-y: auto;
	}

	.number {
		min-width: 12px;
		font-variant-numeric: tabular-nums;
	}

	small {
		flex: 1 0 auto;
		font-size: var(--type-caption);
		font-variant-numeric: tabular-nums;
		text-align: end;
	}
</style>

<!-- @component One request: what it took, what it held, and what changed since the one before. -->
<script lang="ts">
	import Download from '@lucide/svelte/icons/download';
	import { api, body, byId, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Notice from '../ui/Notice.svelte';
	import Segmented from '../ui/Segmented.svelte';
	import Figures from './Figures.svelte';
	import Passage from './Passage.svelte';

	let { request }: { request: Api<'Request'> } = $props();

	const id = $derived(request.id);
	// A memory that it held may be deleted meanwhile.
	const reading = new Query(() => body(api.GET('/api/requests/{id}/text', byId(id))), 'work');
	let view = $state<'changes' | 'all'>('changes');
	let most = $state(200);

	const parts = $derived(
		[
			{ name: t('System prompt'), tokens: request.tokens.system, hue: 'var(--chart-1)' },
			{ name: t('Tools'), tokens: request.tokens.tools, hue: 'var(--chart-2)' },
			{ name: t('Primer'), tokens: request.tokens.primer, hue: 'var(--chart-4)' },
			{ name: t('Messages'), tokens: request.tokens.history, hue: 'var(--chart-3)' },
		].filter(({ tokens }) => tokens > 0),
	);
	const prefixes = $derived({
		held: t('It starts with all of the request before, so the cache could serve that part.'),
		broken: t('An earlier part changed, so the cache could not serve what follows it.'),
		other_model: t('It went to another model than the request before, so no cache carried over.'),
	});
</script>

{#if request.error}<Notice tone="bad">{request.error}</Notice>{/if}
{#if request.status === 'answered'}<Figures {...request} />{/if}

<section>
	<h2 class="soft">{t('Estimated tokens by part')}</h2>
	<div class="stack">
		{#each parts as { name, tokens, hue } (name)}<span style:flex-grow={tokens} style:--hue={hue}></span>{/each}
	</div>
	<dl>
		{#each parts as { name, tokens, hue } (name)}
			<div style:--hue={hue}>
				<dt class="soft">{name}</dt>
				<dd>{exact(tokens)}</dd>
			</div>
		{/each}
	</dl>
</section>

<Loaded query={reading}>
	{#snippet children({ passages, removed, prefix })}
		{const changes = $derived(prefix && view === 'changes')}
		{const shown = $derived(changes ? [...removed, ...passages.filter(({ change }) => change !== 'same')] : passages)}
		{#if prefix}<Notice tone={prefix === 'held' ? 'good' : 'warn'}>{prefixes[prefix]}</Notice>{/if}
		<div class="tools">
			{#if prefix}
				<Segmented
					label={t('What to show')}
					options={[
						{ value: 'changes', label: t('What changed') },
						{ value: 'all', label: t('Whole request') },
					]}
					bind:value={view}
				/>
			{:else}
				<h2 class="soft">{t('Whole request')}</h2>
			{/if}
			<Button small kind="quiet" icon={Download} href="/api/requests/{id}/body" download="request-{id}.json">
				{t('Exact bytes')}
			</Button>
		</div>
		<div class="passages">
			{#each shown.slice(0, most) as passage (passage)}
				<Passage {passage} />
			{:else}
				<p class="soft">{t('It says the same as the request before.')}</p>
			{/each}
		</div>
		{#if shown.length > most}<Button kind="quiet" onclick={() => (most += 500)}>{t('Show more')}</Button>{/if}
	{/snippet}
</Loaded>

<style>
	section {
		display: grid;
		gap: 8px;
		padding: 0 8px;
		font-size: var(--type-caption);
	}

	h2 {
		font-size: var(--type-caption);
		font-weight: 400;
	}

	.stack {
		display: flex;
		gap: 2px;
		height: 8px;
	}

	.stack span,
	dt::before {
		min-width: 3px;
		border-radius: 2px;
		background: var(--hue);
	}

	dl,
	dl div {
		display: flex;
		flex-wrap: wrap;
		column-gap: 16px;
	}

	dl div {
		column-gap: 6px;
	}

	dt::before {
		content: '';
		display: inline-block;
		width: 8px;
		height: 8px;
		margin-right: 6px;
	}

	.tools {
		display: flex;
		flex-wrap: wrap;
		align-items: center;
		justify-content: space-between;
	}

	.passages {
		margin-top: -8px;
	}

	.tools h2,
	p {
		padding: 0 8px;
	}
</style>

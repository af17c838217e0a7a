<script lang="ts">
	import type { Api } from '../api/client';
	import { duration } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Spinner from '../ui/Spinner.svelte';
	import Fold from './Fold.svelte';
	import { verbOf } from './tools';

	let { call, output, open }: { call: Api<'Call'>; output?: string; open?: boolean } = $props();

	const verb = $derived(verbOf(call.tool));
	const printing = $derived(call.status === 'running' ? output : undefined);
</script>

<Fold usually={open || !!printing || !!call.changes || (!!call.inner && call.status === 'running')}>
	{#snippet line()}
		{#if call.status === 'running'}<Spinner />{:else}<verb.icon size={14} />{/if}
		<span class="verb truncate">{call.by_rule ? t('Project check') : verb.label}</span>
		{#if call.subject}<code class="truncate">{call.subject}</code>{/if}
		{#if call.status === 'failed'}
			<Badge tone="bad">{t('Failed')}</Badge>
		{:else if call.status === 'unknown'}
			<Badge tone="warn">{t('Outcome unknown')}</Badge>
		{:else if call.took_ms && call.took_ms >= 1000}
			<span class="took">{duration(call.took_ms)}</span>
		{/if}
	{/snippet}
	<Lazy load={() => import('./CallDetails.svelte')} {call} {printing} />
	{#if call.inner}<Lazy load={() => import('./InnerCalls.svelte')} calls={call.inner} />{/if}
</Fold>

<style>
	.verb {
		flex: none;
		max-width: 70%;
		font-weight: 500;
		color: var(--ink);

		&:not(:has(+ code)) {
			flex: initial;
			max-width: none;
		}
	}

	code {
		font-size: var(--type-caption);
	}

	.took {
		flex: none;
		font-size: var(--type-caption);
	}
</style>

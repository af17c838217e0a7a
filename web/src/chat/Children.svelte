<!-- @component A call whose work is done by subagents, with a row for each. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import { duration } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Spinner from '../ui/Spinner.svelte';
	import Child from './Child.svelte';
	import type { Arriving } from './conversation.svelte';
	import Fold from './Fold.svelte';
	import { verbOf } from './tools';

	let { call, session, doing }: { call: Api<'Call'>; session: string; doing: Arriving['doing'] } = $props();

	const verb = $derived(verbOf(call.tool));
	const children = $derived(call.children ?? []);
	const done = $derived(children.filter(({ status }) => status === 'completed').length);
</script>

<Fold usually>
	{#snippet line()}
		{#if call.status === 'running'}<Spinner />{:else}<verb.icon size={14} />{/if}
		<span class="verb">{verb.label}</span>
		<span>{t('{done} of {count} done', { done, count: children.length })}</span>
		{#if call.took_ms && call.took_ms >= 1000}<span>· {duration(call.took_ms)}</span>{/if}
	{/snippet}
	<ul aria-label={t('Subagents')}>
		{#each children as child (child.index)}
			<li><Child {child} {session} doing={doing[`${call.index}.${child.index}`]} /></li>
		{/each}
	</ul>
</Fold>

<style>
	.verb {
		font-weight: 500;
		color: var(--ink);
	}

	ul {
		padding: 0;
		margin: 4px 0 8px;
		list-style: none;
		border: 1px solid var(--line);
		border-radius: var(--radius);
	}

	li + li {
		border-top: 1px solid var(--line);
	}
</style>

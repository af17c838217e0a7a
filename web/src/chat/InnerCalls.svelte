<!-- @component The calls that a call has made: those of a script, or the commands of a project's rules. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import CallLine from './CallLine.svelte';

	let { calls }: { calls: Api<'Inner'>[] } = $props();

	const earlier = $derived(Math.max(...calls.map(({ number }) => number)) - calls.length);
</script>

<div class="inner" role="group" aria-label={t('Calls that it made')}>
	{#if earlier > 0}<p class="soft">{t('{count} more calls are not shown.', { count: earlier })}</p>{/if}
	{#each calls as { number, tool, subject, status, result } (number)}
		<CallLine call={{ index: number, tool, subject, status, result }} />
	{/each}
</div>

<style>
	.inner {
		padding-left: 16px;
		margin-left: 7px;
		border-left: 1px solid var(--line-strong);
	}
</style>

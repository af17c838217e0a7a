<script lang="ts">
	import { api, body, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import Diff from '../content/Diff.svelte';
	import { t } from '../lang/lang.svelte';
	import Loaded from '../ui/Loaded.svelte';

	let { change }: { change: Api<'Change'> } = $props();

	// Each new state of a turn has new objects, with the same hashes.
	const { path, before, after } = $derived(change);
	const comparison = new Query(() => body(api.GET('/api/diff', { params: { query: { path, before, after } } })));
</script>

<Loaded query={comparison}>
	{#snippet children({ diff })}
		{#if diff}<Diff {diff} />{:else}<p class="soft">{t('No change of text to show.')}</p>{/if}
	{/snippet}
</Loaded>

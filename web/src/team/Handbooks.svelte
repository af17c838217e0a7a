<script lang="ts">
	import { untrack } from 'svelte';
	import { t } from '../lang/lang.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Handbook from './Handbook.svelte';
	import Offer from './Offer.svelte';
	import { handbooksOf } from './queries';

	let { project }: { project: string } = $props();

	const query = handbooksOf(untrack(() => project));
</script>

<!-- No version changes when a file is edited by hand. -->
<svelte:window onfocus={query.refresh} />

<Loaded {query}>
	{#snippet children({ leader, slots, offer })}
		{#if offer}<Offer {project} />{/if}
		<Handbook
			{project}
			book={leader}
			help={t('How the leader is to run this project. A change applies from its next request.')}
			example={t('Keep cards small, and have each one reviewed before it is closed.')}
			refresh={query.refresh}
		/>
		<Handbook
			{project}
			book={slots}
			help={t('A section for each role that a worker can have, with its model and its instructions.')}
			example={`## builder\nmodel: default\n\n${t('Make the change, and test it.')}`}
			refresh={query.refresh}
		/>
	{/snippet}
</Loaded>

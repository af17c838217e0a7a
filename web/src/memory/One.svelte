<!-- @component One memory, where a link to it leads. -->
<script lang="ts">
	import { api, body, byId, Problem, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Page from '../settings/Page.svelte';
	import Section from '../settings/Section.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Row from './Row.svelte';
	import { states, type Task } from './words';

	let { id, ...rest }: { id: string; projects?: Api<'Project'>[]; ontask: (task: Task) => void } = $props();

	function deleted(error: unknown) {
		if (error instanceof Problem && error.status === 404) return null;
		throw error;
	}

	const query = new Query(() => body(api.GET('/api/memories/{id}', byId(id))).catch(deleted), 'work');
</script>

<Page
	title={t('A memory')}
	help={query.value ? states()[query.value.state] : ''}
	back={{ href: '/memory', label: t('Memory') }}
>
	<Loaded {query}>
		{#snippet children(memory)}
			<Section>
				{#if memory}<Row {memory} {...rest} />{:else}<Empty title={t('This memory has been deleted.')} />{/if}
			</Section>
		{/snippet}
	</Loaded>
</Page>

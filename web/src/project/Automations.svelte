<script lang="ts">
	import { all, api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import Active from '../automations/Active.svelte';
	import Form from '../automations/Form.svelte';
	import { automationPath, line, nextOf } from '../automations/words';
	import { t } from '../lang/lang.svelte';
	import Item from '../settings/Item.svelte';
	import List from './List.svelte';

	let { id }: { id: string } = $props();
	let adding = $state(false);

	const query = new Query(
		() => all((paging) => api.GET('/api/automations', { params: { query: { ...paging, project_id: id } } })),
		'work',
	);
</script>

<List
	title={t('Automations')}
	help={t('Work that Keel does in this project by itself.')}
	empty={t('Make one here, or ask for one in any of its chats.')}
	add={{ label: t('New automation'), run: () => (adding = true) }}
	{query}
>
	{#snippet row(automation)}
		<Item
			title={automation.name}
			href={automationPath(automation.id)}
			detail={line(automation.words, nextOf(automation))}
			problem={automation.warning}
		>
			{#snippet actions()}<Active {automation} />{/snippet}
		</Item>
	{/snippet}
</List>

{#if adding}<Form project={id} onclose={() => (adding = false)} />{/if}

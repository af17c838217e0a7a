<script lang="ts">
	import { api, body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { createSession } from '../composer/send';
	import { chatPath, go } from '../frame/route.svelte';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Item from '../settings/Item.svelte';
	import List from './List.svelte';

	let { id }: { id: string } = $props();

	const query = new Query(
		async () =>
			(await body(api.GET('/api/sessions', { params: { query: { project_id: id, plain: true, limit: 20 } } }))).items,
		'sessions',
	);
	const start = async () => go(chatPath((await createSession({ project_id: id })).id));
</script>

<List
	title={t('Chats')}
	help={t('The latest in this project, besides those of its team.')}
	empty={t('Start one here, or run “keel chat” anywhere in its folder.')}
	add={{ label: t('New chat'), run: start }}
	{query}
>
	{#snippet row({ id, title, active_at })}
		<Item title={title || t('New chat')} href={chatPath(id)} detail={dateTime(active_at)} />
	{/snippet}
</List>

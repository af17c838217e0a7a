<script lang="ts">
	import Pencil from '@lucide/svelte/icons/pencil';
	import Play from '@lucide/svelte/icons/play';
	import Trash from '@lucide/svelte/icons/trash-2';
	import { api, body, byId, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Page from '../settings/Page.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Notice from '../ui/Notice.svelte';
	import Waiting from '../ui/Waiting.svelte';
	import { remove, runNow } from './actions';
	import Execution from './Execution.svelte';
	import Facts from './Facts.svelte';
	import Form from './Form.svelte';
	import Paged from './Paged.svelte';
	import Webhook from './Webhook.svelte';

	let { id }: { id: string } = $props();
	const query = new Query(() => body(api.GET('/api/automations/{id}', byId(id))), 'work');
	let editing = $state(false);
</script>

{#if query.value}
	{const automation = $derived(query.value)}
	<Page title={automation.name} help={automation.words} back={{ href: '/automations', label: t('All automations') }}>
		{#snippet actions()}
			<Button icon={Play} onclick={() => runNow(automation)}>{t('Run now')}</Button>
			<Button icon={Pencil} onclick={() => (editing = true)}>{t('Edit')}</Button>
			<IconButton icon={Trash} label={t('Delete')} onclick={() => remove(automation)} />
		{/snippet}
		{#if automation.warning}<Notice tone="warn">{automation.warning}</Notice>{/if}
		<Facts {automation} />
		{#if automation.webhook}<Webhook {id} />{/if}
		<Paged
			title={t('History')}
			load={(query) => api.GET('/api/automations/{id}/executions', { params: { path: { id }, query } })}
		>
			{#snippet row(execution: Api<'Execution'>)}<Execution {execution} />{/snippet}
			{#snippet empty()}<Empty
					title={t('It has not run yet')}
					help={t('Each run is listed here with its result. Run it now to try it.')}
				/>{/snippet}
		</Paged>
	</Page>
	{#if editing}<Form {automation} onclose={() => (editing = false)} />{/if}
{:else if query.error}
	<Empty title={t('This automation is not here')} help={query.error}>
		{#snippet action()}<Button href="/automations">{t('All automations')}</Button>{/snippet}
	</Empty>
{:else}
	<Waiting />
{/if}

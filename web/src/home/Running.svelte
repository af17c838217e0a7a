<script lang="ts">
	import { api, byId, type Api } from '../api/client';
	import Execution from '../automations/Execution.svelte';
	import Record from '../automations/Record.svelte';
	import { statusOf } from '../automations/words';
	import { chatPath } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import type { Home } from './home.svelte';
	import Part from './Part.svelte';

	let { home, running }: { home: Home; running: Api<'Underway'> } = $props();
</script>

<Part title={t('Under way')} lists={running} onmore={home.showMore}>
	{#each running.executions.items as execution (execution.id)}<Execution {execution} named />{/each}
	{#each running.plans.items as plan (plan.id)}<Lazy load={() => import('./PlanRow.svelte')} {plan} />{/each}
	{#each running.conversations.items as { session_id, run_id, title } (session_id)}
		<Record title={title || t('Untitled')} standing={statusOf({ status: 'running' })} detail={t('Chat')}>
			{#snippet actions()}
				<Button small kind="quiet" href={chatPath(session_id)}>{t('Open the chat')}</Button>
				<Button small onclick={() => api.POST('/api/runs/{id}/stop', byId(run_id))}>{t('Stop')}</Button>
			{/snippet}
		</Record>
	{/each}
</Part>

<!-- @component A plan that needs nobody. Its result goes to the chat that drafted it, so that is where to reply. -->
<script lang="ts">
	import Record from '../automations/Record.svelte';
	import { line } from '../automations/words';
	import { chatPath } from '../frame/route.svelte';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import { act, markOf, planPath, type Plan } from '../plans/plans';
	import Button from '../ui/Button.svelte';

	let { plan }: { plan: Plan } = $props();
	const { id, terms, summary, changed_at, idle, session_id } = $derived(plan);
</script>

<Record
	title={terms.title}
	href={planPath(id)}
	standing={markOf(plan)}
	detail={line(t('Plan'), summary, dateTime(changed_at))}
	reason={idle}
>
	{#snippet actions()}
		{#if plan.actions.includes('pause')}
			<Button small onclick={() => act(id, 'pause')}>{t('Pause')}</Button>
		{:else if plan.actions.includes('resume')}
			<Button small onclick={() => act(id, 'resume')}>{t('Resume')}</Button>
		{:else}
			<Button small href={chatPath(session_id)}>{t('Open the chat')}</Button>
		{/if}
	{/snippet}
</Record>

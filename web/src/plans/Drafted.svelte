<!-- @component Leads from a conversation to the plan that it drafted last. -->
<script lang="ts">
	import { api, body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Notice from '../ui/Notice.svelte';
	import { markOf, planPath } from './plans';

	let { session }: { session: string } = $props();
	const plans = new Query(
		() => body(api.GET('/api/plans', { params: { query: { session_id: session, limit: 1 } } })),
		'work',
	);
	const plan = $derived(plans.value?.items[0]);
</script>

{#if plan && plan.status !== 'discarded'}
	<div>
		<Notice tone={markOf(plan).tone}>
			<strong>{plan.terms.title}</strong> ·
			{plan.summary}
			{#snippet action()}
				<Button small kind={plan.status === 'draft' ? 'primary' : 'normal'} href={planPath(plan.id)}>
					{t('Open the plan')}
				</Button>
			{/snippet}
		</Notice>
	</div>
{/if}

<style>
	div {
		width: min(var(--column), 100% - 32px);
		margin: 0 auto 8px;
	}
</style>

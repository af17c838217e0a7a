<!-- @component What the server says the user can do to a plan now. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Labelled from '../settings/fields/Labelled.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import { act, planPath, type Action, type Plan } from './plans';

	/** With no onedit, editing leads to the plan's page. */
	let { plan, onedit }: { plan: Plan; onedit?: () => void } = $props();

	const version = $derived(plan.latest.number);
	const attempt = $derived(plan.attempts.at(-1)?.number);
	const labels = $derived({
		approve: t('Approve version {version}', { version }),
		accept: t('Accept as done'),
		retry: t('Try again'),
		raise: t('Allow as much again'),
		pause: t('Pause'),
		resume: t('Resume'),
		edit: t('Edit'),
		discard: t('Discard'),
		cancel: t('Cancel the plan'),
	});
	const leading = new Set(['approve', 'raise', 'resume']);

	/** Another version or attempt may come up under a click that was meant for the one before. */
	const armingTime = 600;
	const subject = $derived(`${plan.id} ${version} ${plan.need && attempt}`);
	let armed = $state('');
	$effect(() => {
		const shown = subject;
		const timer = setTimeout(() => (armed = shown), armingTime);
		return () => clearTimeout(timer);
	});

	let retrying = $state<{ attempt?: number; note: string }>();

	async function choose(action: Action) {
		const [id, seen] = [plan.id, { version, attempt }];
		if (action === 'retry') return (retrying = { attempt, note: '' });
		const text = t('It stops now and cannot be resumed. What it has changed stays.');
		if (action === 'cancel' && !(await confirm({ title: t('Cancel this plan?'), text, action: labels.cancel }))) return;
		await act(id, action, seen);
	}
</script>

{#if plan.actions.length > 0}
	<fieldset disabled={armed !== subject}>
		{#each plan.actions as action (action)}
			{#if action === 'edit'}
				<Button href={onedit ? undefined : `${planPath(plan.id)}?edit`} onclick={onedit}>{labels.edit}</Button>
			{:else}
				{const ends = $derived(action === 'cancel' || action === 'discard')}
				{const leads = $derived(leading.has(action) || (action === 'accept' && plan.need === 'review'))}
				<Button kind={leads ? 'primary' : ends ? 'quiet' : 'normal'} onclick={() => choose(action)}>
					{labels[action]}
				</Button>
			{/if}
		{/each}
	</fieldset>
{/if}

{#if retrying}
	{const retry = $derived(retrying)}
	<FormDialog
		title={t('Try the step again')}
		action={labels.retry}
		submit={() => act(plan.id, 'retry', retry)}
		onclose={() => (retrying = undefined)}
	>
		<Labelled label={t('A note for the agent')} help={t('Optional. What the last attempt changed is still there.')}>
			{#snippet children(control)}<textarea {...control} rows="3" bind:value={retry.note}></textarea>{/snippet}
		</Labelled>
	</FormDialog>
{/if}

<style>
	fieldset {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		min-width: 0;
		padding: 0;
		border: 0;
	}
</style>

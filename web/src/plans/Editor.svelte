<!-- @component Edits the steps that are left, the grants and the budget. Saving makes a version to approve. -->
<script lang="ts">
	import ArrowDown from '@lucide/svelte/icons/arrow-down';
	import ArrowUp from '@lucide/svelte/icons/arrow-up';
	import Plus from '@lucide/svelte/icons/plus';
	import X from '@lucide/svelte/icons/x';
	import { tick, untrack } from 'svelte';
	import { api, byId, type Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Labelled from '../settings/fields/Labelled.svelte';
	import { Saving } from '../settings/fields/saving.svelte';
	import Button from '../ui/Button.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Notice from '../ui/Notice.svelte';
	import type { Plan } from './plans';

	let { plan, from, onclose }: { plan: Plan; from: Api<'Edition'>; onclose: () => void } = $props();

	// What was on show when the edit began is its base, whatever comes meanwhile.
	const { id, done, latest } = untrack(() => plan);
	const start = untrack(() => from);
	let title = $state(start.title);
	let goal = $state(start.goal);
	let steps = $state(start.steps.slice(done).map((step) => ({ ...step })));
	let grants = $state(start.grants?.join('\n') ?? '');
	let budget = $state({ ...start.budget });
	let list = $state<HTMLElement>();
	const saving = new Saving();

	async function move(index: number, by: number, { currentTarget }: Event) {
		steps.splice(index + by, 0, ...steps.splice(index, 1));
		await tick();
		(currentTarget as HTMLElement).focus();
	}

	async function add() {
		steps.push({ title: '', instructions: '', check: '' });
		await tick();
		list?.querySelector<HTMLElement>('li:last-child input')?.focus();
	}

	async function onsubmit(event: SubmitEvent) {
		event.preventDefault();
		const body = {
			base: latest.number,
			title,
			goal,
			budget,
			steps: [...latest.steps.slice(0, done), ...steps],
			grants: grants
				.split('\n')
				.map((line) => line.trim())
				.filter(Boolean),
		};
		if (await saving.run(() => api.POST('/api/plans/{id}/versions', { ...byId(id), body }))) onclose();
	}
</script>

{#snippet limit(of: keyof typeof budget, label: string, min: number, step: number | 'any')}
	<Labelled {label}>
		{#snippet children(control)}<input
				{...control}
				required
				type="number"
				{min}
				{step}
				bind:value={budget[of]}
			/>{/snippet}
	</Labelled>
{/snippet}

<form aria-label={t('Edit the plan')} {onsubmit}>
	<Labelled label={t('Title')}>
		{#snippet children(control)}<input {...control} required bind:value={title} />{/snippet}
	</Labelled>
	<Labelled label={t('Goal')}>
		{#snippet children(control)}<textarea {...control} rows="2" bind:value={goal}></textarea>{/snippet}
	</Labelled>

	{#if done > 0}<Notice>{t('The steps that are done stay as they are.')}</Notice>{/if}
	<ol bind:this={list}>
		{#each steps as step, index (step)}
			{const name = $derived(t('Step {number}', { number: done + index + 1 }))}
			<li aria-label={name}>
				<header>
					<strong>{name}</strong>
					<IconButton
						small
						icon={ArrowUp}
						label={t('Move {name} up', { name })}
						disabled={index === 0}
						onclick={(event) => void move(index, -1, event)}
					/>
					<IconButton
						small
						icon={ArrowDown}
						label={t('Move {name} down', { name })}
						disabled={index === steps.length - 1}
						onclick={(event) => void move(index, 1, event)}
					/>
					<IconButton
						small
						icon={X}
						label={t('Remove {name}', { name })}
						disabled={steps.length === 1}
						onclick={() => steps.splice(index, 1)}
					/>
				</header>
				<Labelled label={t('Title')}>
					{#snippet children(control)}<input {...control} required bind:value={step.title} />{/snippet}
				</Labelled>
				<Labelled label={t('Instructions')}>
					{#snippet children(control)}<textarea {...control} required rows="3" bind:value={step.instructions}
						></textarea>{/snippet}
				</Labelled>
				<Labelled
					label={t('Check command')}
					help={t('It passes by exiting with 0. Leave it empty to judge the step yourself.')}
				>
					{#snippet children(control)}<textarea
							{...control}
							class="code"
							rows="1"
							spellcheck="false"
							bind:value={step.check}></textarea>{/snippet}
				</Labelled>
			</li>
		{/each}
	</ol>
	<div><Button icon={Plus} onclick={() => void add()}>{t('Add a step')}</Button></div>

	<Labelled
		label={t('Grants')}
		help={t('What its steps may do without asking, one on each line, such as net:example.com.')}
	>
		{#snippet children(control)}<textarea {...control} class="code" rows="2" spellcheck="false" bind:value={grants}
			></textarea>{/snippet}
	</Labelled>
	<div class="budget" role="group" aria-label={t('Budget')}>
		{@render limit('dollars', t('Dollars at most'), 0.01, 'any')}
		{@render limit('tokens', t('Tokens at most'), 1, 1)}
		{@render limit('minutes', t('Minutes at most'), 0.1, 'any')}
	</div>

	{#if saving.error}<Notice tone="bad">{saving.error}</Notice>{/if}
	<footer>
		<Button kind="primary" type="submit" busy={saving.busy}>{t('Save as a new version')}</Button>
		<Button onclick={onclose}>{t('Cancel')}</Button>
	</footer>
</form>

<style>
	form,
	ol,
	li {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 16px;
	}

	ol {
		gap: 12px;
		padding: 0;
	}

	li {
		gap: 12px;
		padding: 12px 16px 16px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
	}

	header {
		display: flex;
		align-items: center;
		margin-right: -8px;

		strong {
			flex: 1;
		}
	}

	textarea {
		field-sizing: content;
	}

	.code {
		font-family: var(--font-mono);
	}

	.budget {
		display: grid;
		grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr));
		gap: 12px;
	}

	footer {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
	}
</style>

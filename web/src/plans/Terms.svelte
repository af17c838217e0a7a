<!-- @component All that approving a version allows, as the server words it. With its plan, each step shows its attempts. -->
<script lang="ts">
	import Check from '@lucide/svelte/icons/check';
	import type { Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Evidence from './Evidence.svelte';
	import { markOf, type Attempt, type Plan } from './plans';

	let { terms, plan, attempts = [] }: { terms: Api<'Terms'>; plan?: Plan; attempts?: Attempt[] } = $props();
	const done = $derived(plan?.done ?? 0);
	const toneOf = (index: number) => (index < done ? 'good' : plan && index === done ? markOf(plan).tone : 'plain');
</script>

<div class="terms">
	{#if terms.goal}<p>{terms.goal}</p>{/if}
	<ol>
		{#each terms.steps as step, index (index)}
			<li>
				<span class="number" data-tone={toneOf(index)}>
					{#if index < done}<Check size={14} /><span class="unseen">{t('Done')}</span>{:else}{index + 1}{/if}
				</span>
				<div>
					<strong>{step.title}</strong>
					<p class="soft">{step.instructions}</p>
					{#if step.check}
						<p class="check"><span class="soft">{t('Done when this passes')}</span><code>{step.check}</code></p>
					{:else}
						<p class="check soft">{t('It has no check, so you judge it.')}</p>
					{/if}
					{#each attempts.filter((attempt) => attempt.step === index + 1) as attempt (attempt.number)}
						<Evidence {attempt} open={index === done && attempt === attempts.at(-1)} />
					{/each}
				</div>
			</li>
		{/each}
	</ol>
	<dl>
		<dt>{t('Budget')}</dt>
		<dd>{terms.budget}</dd>
		<dt>{t('Grants')}</dt>
		<dd>
			{#each terms.grants as grant, index (index)}<p>{t('Without asking, it may {grant}', { grant })}</p>{:else}
				{t('None. It asks for whatever its mode does not allow.')}
			{/each}
		</dd>
		<dt>{t('Where it works')}</dt>
		<dd>{terms.setting}</dd>
	</dl>
</div>

<style>
	.terms,
	ol,
	li > div {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 16px;
		overflow-wrap: anywhere;
	}

	p {
		white-space: pre-wrap;
	}

	ol {
		padding: 0;
	}

	li {
		display: flex;
		gap: 12px;

		> div {
			flex: 1;
			gap: 4px;
			line-height: 22px;
		}
	}

	.number {
		position: relative;
		display: grid;
		flex: none;
		place-items: center;
		width: 22px;
		height: 22px;
		border-radius: var(--radius-round);
		font-size: var(--type-caption);
		font-weight: 600;
		color: var(--tone);
		background: var(--tone-soft);
	}

	.check {
		display: flex;
		flex-wrap: wrap;
		gap: 0 8px;
		align-items: baseline;
		font-size: var(--type-small);
	}

	code {
		padding: 2px 6px;
		border-radius: var(--radius-small);
		font-size: var(--type-caption);
		background: var(--hover);
	}

	dl {
		display: grid;
		grid-template-columns: auto minmax(0, 1fr);
		gap: 6px 20px;
		padding-top: 16px;
		border-top: 1px solid var(--line);
		font-size: var(--type-small);
	}

	dt {
		color: var(--ink-soft);
	}
</style>

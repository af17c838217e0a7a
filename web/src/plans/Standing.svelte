<!-- @component How a plan stands, and what its step waits for. -->
<script lang="ts">
	import WaitCard from '../chat/WaitCard.svelte';
	import { compact, dollars, duration } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Notice from '../ui/Notice.svelte';
	import type { Plan } from './plans';
	import Progress from './Progress.svelte';

	let { plan }: { plan: Plan } = $props();
	const { spent } = $derived(plan);
	const amounts = $derived([
		spent.dollars && dollars(spent.dollars),
		t('{count} tokens', { count: compact(spent.tokens ?? 0) }),
		duration((spent.minutes ?? 0) * 60_000),
	]);
</script>

<p role="status">{plan.summary}</p>
{#if plan.approved > 0}
	<div>
		<Progress {plan} />
		<small class="soft">{t('Spent: {amounts}', { amounts: amounts.filter(Boolean).join(' · ') })}</small>
	</div>
{/if}
{#if plan.need === 'budget'}<small class="soft">
		{t('Its budget: {amounts}', { amounts: plan.terms.budget })}
	</small>{/if}
{#if plan.idle}<Notice tone="warn">{plan.idle}</Notice>{/if}
{#if plan.wait && plan.card}{#key plan.wait.id}<WaitCard wait={plan.wait} card={plan.card} />{/key}{/if}

<style>
	p {
		overflow-wrap: anywhere;
	}

	div {
		display: flex;
		gap: 12px;
		align-items: center;
	}

	small {
		font-size: var(--type-caption);
	}
</style>

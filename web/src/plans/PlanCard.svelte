<!-- @component A plan, with all that it takes to answer it in place. -->
<script lang="ts">
	import ListChecks from '@lucide/svelte/icons/list-checks';
	import Badge from '../ui/Badge.svelte';
	import Controls from './Controls.svelte';
	import Evidence from './Evidence.svelte';
	import { markOf, planPath, type Plan } from './plans';
	import Standing from './Standing.svelte';
	import Terms from './Terms.svelte';

	let { plan }: { plan: Plan } = $props();
	const mark = $derived(markOf(plan));
	const attempt = $derived(plan.attempts.at(-1));
</script>

<section aria-label={plan.terms.title}>
	<header>
		<ListChecks size={18} />
		<a href={planPath(plan.id)}>{plan.terms.title}</a>
		<Badge tone={mark.tone}>{mark.label}</Badge>
	</header>
	<Standing {plan} />
	{#if plan.status === 'draft'}<Terms terms={plan.terms} {plan} />{/if}
	{#if attempt && plan.actions.includes('accept')}<Evidence {attempt} open />{/if}
	<Controls {plan} />
</section>

<style>
	section {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
		padding: 16px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		background: var(--surface-raised);
		box-shadow: var(--shadow-low);
	}

	header {
		display: flex;
		gap: 8px;
		align-items: center;
		color: var(--ink-soft);
	}

	a {
		margin-right: auto;
		font-weight: 600;
		color: var(--ink);
		text-decoration: none;
		overflow-wrap: anywhere;

		&:hover {
			text-decoration: underline;
		}
	}
</style>

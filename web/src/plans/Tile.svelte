<!-- @component A plan at a glance, which leads to its page. -->
<script lang="ts">
	import Badge from '../ui/Badge.svelte';
	import { markOf, planPath, type Plan } from './plans';
	import Progress from './Progress.svelte';

	let { plan }: { plan: Plan } = $props();
	const mark = $derived(markOf(plan));
</script>

<a href={planPath(plan.id)}>
	<strong>{plan.terms.title}</strong>
	<span class="soft">{plan.summary}</span>
	<div><Progress {plan} /><Badge tone={mark.tone}>{mark.label}</Badge></div>
</a>

<style>
	a {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 4px;
		padding: 12px;
		border: 1px solid var(--line);
		border-radius: var(--radius);
		color: inherit;
		background: var(--surface-raised);
		text-decoration: none;
		overflow-wrap: anywhere;

		&:hover {
			border-color: var(--line-strong);
			box-shadow: var(--shadow-low);
		}
	}

	span {
		font-size: var(--type-small);
	}

	div {
		display: flex;
		gap: 12px;
		align-items: center;
		margin-top: 4px;
	}
</style>

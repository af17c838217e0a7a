<!-- @component A worker, with its avatar and its light. It opens the worker's chat. -->
<script lang="ts">
	import { chatPath } from '../frame/route.svelte';
	import Face from './Face.svelte';
	import Light from './Light.svelte';
	import type { Teammate } from './tree';

	let { worker }: { worker: Teammate } = $props();
</script>

<a href={chatPath(worker.session_id)}>
	<Face name={worker.name} />
	<span class="truncate">{worker.name}</span>
	{#if worker.role}<span class="role soft truncate">{worker.role}</span>{/if}
	<Light light={worker.light} />
</a>

<style>
	a {
		position: relative;
		display: inline-flex;
		gap: 6px;
		align-items: center;
		max-width: 100%;
		height: var(--control-small);
		padding: 0 8px 0 4px;
		border-radius: var(--radius-round);
		font-size: var(--type-small);
		color: inherit;
		background: var(--hover);
		text-decoration: none;

		&:hover {
			background: var(--selected);
		}
	}

	.role {
		flex-shrink: 4;
	}
</style>

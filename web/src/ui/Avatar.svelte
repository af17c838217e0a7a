<script lang="ts">
	import { live } from '../api/live.svelte';
	import { agentNamed, defaultAgent } from '../api/shared';
	import logo from './logo.svg';

	let { agent, size = 20 }: { agent: string; size?: number } = $props();

	const profile = $derived(agentNamed(agent));
	const avatar = $derived(profile?.avatar ?? '');
	// An emoji has no dot, and the name of an image has one.
	const image = $derived(
		avatar.includes('.')
			? `/api/agents/${agent}/avatar?${live.versions.settings}`
			: !avatar && agent === defaultAgent && logo,
	);
</script>

{#if image}
	<img src={image} alt="" width={size} height={size} />
{:else}
	<svg viewBox="0 0 20 20" width={size} height={size} aria-hidden="true">
		<text x="10" y="10.5">{avatar || [...(profile?.name || agent)][0]?.toUpperCase()}</text>
	</svg>
{/if}

<style>
	img,
	svg {
		flex: none;
		border-radius: 25%;
		background: var(--selected);
		object-fit: cover;
	}

	text {
		font-size: var(--type-caption);
		font-weight: 600;
		fill: currentcolor;
		text-anchor: middle;
		dominant-baseline: central;
	}
</style>

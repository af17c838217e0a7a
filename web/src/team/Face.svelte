<!-- @component A worker's avatar: its initial, on a colour that its name decides. Without a name it is the leader's. -->
<script lang="ts">
	import Compass from '@lucide/svelte/icons/compass';

	let { name, size = 20 }: { name?: string; size?: number } = $props();

	const letters = $derived([...(name ?? '')]);
	const colour = $derived(1 + (letters.reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0) % 4));
</script>

<span style:--size="{size}px" style:--colour={name ? `var(--chart-${colour})` : 'var(--chart-5)'} aria-hidden="true">
	{#if name}
		<svg viewBox="0 0 20 20" width={size} height={size}><text x="10" y="10.5">{letters[0]?.toUpperCase()}</text></svg>
	{:else}
		<Compass size={size * 0.7} />
	{/if}
</span>

<style>
	span {
		display: inline-flex;
		flex: none;
		align-items: center;
		justify-content: center;
		width: var(--size);
		height: var(--size);
		border-radius: var(--radius-round);
		color: var(--ink);
		background: color-mix(in srgb, var(--colour) 28%, transparent);
	}

	text {
		font-size: var(--type-caption);
		font-weight: 600;
		fill: currentcolor;
		text-anchor: middle;
		dominant-baseline: central;
	}
</style>

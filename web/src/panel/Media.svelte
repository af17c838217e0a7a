<script lang="ts">
	import type { Snippet } from 'svelte';

	let { kind, src, name, unreadable }: { kind: string; src: string; name: string; unreadable: Snippet } = $props();

	let broken = $state<string>();
	const onerror = () => (broken = src);
</script>

{#if broken === src}
	{@render unreadable()}
{:else}
	<div>
		{#if kind === 'audio'}
			<audio {src} controls preload="metadata" aria-label={name} {onerror}></audio>
		{:else if kind === 'video'}
			<!-- svelte-ignore a11y_media_has_caption -->
			<video {src} controls playsinline preload="metadata" aria-label={name} {onerror}></video>
		{:else}
			<img {src} alt={name} {onerror} />
		{/if}
	</div>
{/if}

<style>
	div {
		display: flex;
		flex: 1;
		align-items: center;
		justify-content: center;
		min-height: 0;
		padding: 12px 20px 20px;
	}

	div > * {
		max-width: 100%;
		max-height: 100%;
		border-radius: var(--radius-small);
		object-fit: contain;
	}

	img {
		background: var(--page-white);
		box-shadow: 0 0 0 1px var(--line);
	}
</style>

<script lang="ts">
	import type { Api } from '../api/client';
	import { said } from './apps.svelte';

	let { app, size = 20 }: { app: { icon?: string; manifest: Api<'Manifest'> }; size?: number } = $props();
</script>

{#if app.icon?.startsWith('data:')}
	<img src={app.icon} alt="" width={size} height={size} />
{:else}
	<svg viewBox="0 0 20 20" width={size} height={size} aria-hidden="true">
		<text x="10" y="10.5">{app.icon || [...said(app.manifest.name)][0]}</text>
	</svg>
{/if}

<style>
	img,
	svg {
		flex: none;
		border-radius: 25%;
	}

	svg {
		background: var(--selected);
	}

	text {
		font-size: var(--type-caption);
		fill: currentcolor;
		text-anchor: middle;
		dominant-baseline: central;
	}
</style>

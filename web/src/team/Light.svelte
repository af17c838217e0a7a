<!-- @component How a leader or a worker stands. Each light has a shape of its own, and an idle one shows nothing. -->
<script lang="ts">
	import CircleAlert from '@lucide/svelte/icons/circle-alert';
	import Spinner from '../ui/Spinner.svelte';
	import type { Light } from './tree';
	import { lightWords } from './words';

	let { light }: { light: Light } = $props();
</script>

{#if light !== 'idle'}
	<span class={light} role="img" aria-label={lightWords(light)} title={lightWords(light)}>
		{#if light === 'needs_you'}<CircleAlert size={16} />{:else if light === 'running'}<Spinner />{/if}
	</span>
{/if}

<style>
	span {
		display: inline-flex;
		flex: none;
		align-items: center;
		justify-content: center;
		width: 16px;
		height: 16px;
		color: var(--ink-soft);
	}

	.needs_you {
		color: var(--warn);
	}

	.unread::before {
		border: 4px solid var(--accent);
		border-radius: var(--radius-round);
		content: '';
	}
</style>

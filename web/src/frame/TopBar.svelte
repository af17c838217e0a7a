<!-- @component The top of every page. It has the way back to a closed sidebar. -->
<script lang="ts">
	import PanelLeft from '@lucide/svelte/icons/panel-left';
	import type { Snippet } from 'svelte';
	import { t } from '../lang/lang.svelte';
	import { tab } from '../notify/tab.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { sidebar } from './layout.svelte';

	/** An inner one stands beside the page's own. */
	let { title, inner, children }: { title?: string; inner?: boolean; children?: Snippet } = $props();
</script>

<header>
	{#if !sidebar.open && !inner}
		<span class={['opener', { needed: tab.elsewhere > 0 }]}>
			<IconButton icon={PanelLeft} label={t('Open the sidebar')} onclick={() => (sidebar.open = true)} />
		</span>
	{/if}
	{#if title}<h1 class="truncate">{title}</h1>{/if}
	{@render children?.()}
</header>

<style>
	header {
		display: flex;
		flex: none;
		gap: 4px;
		align-items: center;
		height: var(--bar);
		padding: 0 12px;
	}

	.opener {
		position: relative;
		display: flex;
	}

	.needed::after {
		position: absolute;
		top: calc(50% - 11px);
		right: calc(50% - 11px);
		width: 8px;
		height: 8px;
		border-radius: var(--radius-round);
		background: var(--warn);
		box-shadow: 0 0 0 2px var(--surface);
		content: '';
		pointer-events: none;
	}

	h1 {
		flex: 1;
		padding: 0 8px;
		font-weight: 550;
	}
</style>

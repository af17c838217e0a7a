<!-- @component The top of every page. It has the way back to a closed sidebar. -->
<script lang="ts">
	import PanelLeft from '@lucide/svelte/icons/panel-left';
	import type { Snippet } from 'svelte';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { sidebar } from './layout.svelte';

	let { title, children }: { title?: string; children?: Snippet } = $props();
</script>

<header>
	{#if !sidebar.open}
		<IconButton icon={PanelLeft} label={t('Open the sidebar')} onclick={() => (sidebar.open = true)} />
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

	h1 {
		flex: 1;
		padding: 0 8px;
		font-weight: 550;
	}
</style>

<script lang="ts">
	import Blocks from '@lucide/svelte/icons/blocks';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Menu from '../ui/Menu.svelte';
	import type { MenuItem } from '../ui/types';

	let { items, label = t('Send to an app') }: { items: MenuItem[]; label?: string } = $props();
</script>

{#if items.length > 0}
	<Menu {label} {items}>
		{#snippet trigger(props)}<IconButton small icon={Blocks} {label} {...props} />{/snippet}
	</Menu>
{/if}

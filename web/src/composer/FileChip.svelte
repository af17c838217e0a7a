<script lang="ts">
	import FileText from '@lucide/svelte/icons/file-text';
	import type { Snippet } from 'svelte';
	import { bytes } from '../lang/format';
	import Spinner from '../ui/Spinner.svelte';

	let {
		name,
		size,
		picture,
		busy,
		children,
	}: { name: string; size?: number; picture?: string; busy?: boolean; children?: Snippet } = $props();
</script>

<span class="chip">
	<span class="icon soft">
		{#if busy}<Spinner />{:else if picture}<img src={picture} alt="" />{:else}<FileText size={16} />{/if}
	</span>
	<span class="words">
		<span class="truncate">{name}</span>
		{#if size}<small class="soft">{bytes(size)}</small>{/if}
	</span>
	{@render children?.()}
</span>

<style>
	.chip {
		display: flex;
		align-items: center;
		max-width: 16rem;
		padding: 6px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		font-size: var(--type-small);
		line-height: 16px;
	}

	.icon,
	img {
		display: grid;
		flex: none;
		place-items: center;
		width: 32px;
		height: 32px;
		border-radius: var(--radius-small);
		background: var(--hover);
		object-fit: cover;
	}

	.words {
		display: grid;
		padding: 0 8px;
	}

	small {
		font-size: var(--type-caption);
	}
</style>

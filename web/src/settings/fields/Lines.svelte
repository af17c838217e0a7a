<!-- @component The items of a list of texts, each with its buttons. -->
<script lang="ts">
	import X from '@lucide/svelte/icons/x';
	import type { Snippet } from 'svelte';
	import { t } from '../../lang/lang.svelte';
	import IconButton from '../../ui/IconButton.svelte';
	import { remove } from './lists';
	import Reorder from './Reorder.svelte';
	import type { Setting } from './setting';

	let { list, ordered, actions }: { list: Setting<string[]>; ordered?: boolean; actions?: Snippet<[string]> } =
		$props();
</script>

{#if list.value?.length}
	<ul>
		{#each list.value as name, index (index)}
			<li>
				<code>{name}</code>
				{@render actions?.(name)}
				{#if ordered}<Reorder {list} {index} {name} />{/if}
				<IconButton small icon={X} label={t('Remove {name}', { name })} onclick={() => remove(list, index)} />
			</li>
		{/each}
	</ul>
{/if}

<style>
	ul {
		display: grid;
		gap: 4px;
		width: 100%;
		padding: 0;
	}

	li {
		display: flex;
		align-items: center;
		padding: 2px 2px 2px 12px;
		border-radius: var(--radius);
		background: var(--surface-sunken);
	}

	code {
		flex: 1;
		overflow-wrap: anywhere;
	}
</style>

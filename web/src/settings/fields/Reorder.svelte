<script lang="ts" generics="T">
	import ArrowDown from '@lucide/svelte/icons/arrow-down';
	import ArrowUp from '@lucide/svelte/icons/arrow-up';
	import { t } from '../../lang/lang.svelte';
	import IconButton from '../../ui/IconButton.svelte';
	import { move } from './lists';
	import type { Setting } from './setting';

	let { list, index, name }: { list: Setting<T[]>; index: number; name: string } = $props();
	const last = $derived((list.value?.length ?? 0) - 1);
</script>

{#if last > 0}
	<IconButton
		small
		icon={ArrowUp}
		label={t('Move {name} up', { name })}
		disabled={index === 0}
		onclick={() => move(list, index, index - 1)}
	/>
	<IconButton
		small
		icon={ArrowDown}
		label={t('Move {name} down', { name })}
		disabled={index === last}
		onclick={() => move(list, index, index + 1)}
	/>
{/if}

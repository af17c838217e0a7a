<!-- @component The row that stands for those that a long list of the tree leaves out, and then puts them away again. -->
<script lang="ts">
	import Ellipsis from '@lucide/svelte/icons/ellipsis';
	import { t } from '../lang/lang.svelte';
	import type { Light } from './tree';
	import Twig from './Twig.svelte';

	let { id, hidden, light, all = $bindable() }: { id: string; hidden: number; light: Light; all: boolean } = $props();
</script>

{#if hidden > 0}
	<li>
		<Twig
			{id}
			class="soft"
			label={all ? t('Show less') : t('{count} more', { count: hidden })}
			light={all ? 'idle' : light}
			onclick={() => (all = !all)}
		>
			{#snippet icon()}<Ellipsis size={16} />{/snippet}
		</Twig>
	</li>
{/if}

<!-- @component What a package may do. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';

	let { powers, gained = [] }: { powers: string[]; gained?: string[] } = $props();
</script>

{#if powers.length > 0}
	<ul>
		{#each powers as power, index (index)}
			<li>
				{power}
				{#if gained.includes(power)}<Badge tone="warn">{t('New in this version')}</Badge>{/if}
			</li>
		{/each}
	</ul>
{:else}
	{t('Nothing beyond its own data')}
{/if}

<style>
	ul {
		display: grid;
		gap: 2px;
		padding-left: 16px;
	}
</style>

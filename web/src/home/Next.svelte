<script lang="ts">
	import type { Api } from '../api/client';
	import { automationPath, line, nextOf } from '../automations/words';
	import { t } from '../lang/lang.svelte';
	import Item from '../settings/Item.svelte';
	import Button from '../ui/Button.svelte';
	import Part from './Part.svelte';

	let { next }: { next: Api<'Home'>['next'] } = $props();
</script>

<Part title={t('Coming up')} lists={{ next }}>
	{#snippet actions()}<Button small kind="quiet" href="/automations">{t('All automations')}</Button>{/snippet}
	{#each next.items as automation (automation.id)}
		{const { id, name, words, warning, at } = $derived(automation)}
		<Item title={name} href={automationPath(id)} detail={line(nextOf(automation), !at && words)} problem={warning} />
	{/each}
</Part>

<!-- @component The page of something that has been removed, or never was. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';

	let { name, back }: { name: string; back: string } = $props();
</script>

<Empty title={t('There is nothing named {name} here', { name })}>
	{#snippet action()}<Button href={back}>{t('Back to the list')}</Button>{/snippet}
</Empty>

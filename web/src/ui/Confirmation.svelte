<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Button from './Button.svelte';
	import { confirmation } from './confirm.svelte';
	import Dialog from './Dialog.svelte';

	const answer = (yes: boolean) => confirmation.open?.answer(yes);
</script>

{#if confirmation.open}
	<Dialog title={confirmation.open.title} onclose={() => answer(false)}>
		<p>{confirmation.open.text}</p>
		{#snippet footer()}
			<Button autofocus onclick={() => answer(false)}>{t('Cancel')}</Button>
			<Button kind="danger" onclick={() => answer(true)}>{confirmation.open?.action}</Button>
		{/snippet}
	</Dialog>
{/if}

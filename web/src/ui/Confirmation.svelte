<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Button from './Button.svelte';
	import { confirmation } from './confirm.svelte';
	import Dialog from './Dialog.svelte';
</script>

{#each confirmation.open ? [confirmation.open] : [] as question (question)}
	<Dialog title={question.title} onclose={() => question.answer(false)}>
		<p>{question.text}</p>
		{#snippet footer()}
			<Button autofocus onclick={() => question.answer(false)}>{t('Cancel')}</Button>
			<Button kind="danger" onclick={() => question.answer(true)}>{question.action}</Button>
		{/snippet}
	</Dialog>
{/each}

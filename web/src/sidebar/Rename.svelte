<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Dialog from '../ui/Dialog.svelte';
	import type { Session } from './list';
	import TitleInput from './TitleInput.svelte';

	let { session, onclose }: { session: Session; onclose: () => void } = $props();
	let input = $state<TitleInput>();
</script>

<Dialog title={t('Rename')} {onclose}>
	<TitleInput bind:this={input} {session} ondone={onclose} />
	{#snippet footer()}
		<Button onclick={onclose}>{t('Cancel')}</Button>
		<Button kind="primary" onclick={() => input?.save()}>{t('Save')}</Button>
	{/snippet}
</Dialog>

<script lang="ts">
	import TextArea from '../composer/TextArea.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';

	interface Props {
		text: string;
		onsend: (text: string) => Promise<unknown>;
		onclose: () => void;
	}

	let { text, onsend, onclose }: Props = $props();
	let form: HTMLElement;

	function onkeydown(event: KeyboardEvent) {
		if (event.key !== 'Escape') return;
		event.preventDefault();
		onclose();
	}
</script>

<div class="editor" bind:this={form}>
	<TextArea
		bind:value={text}
		aria-label={t('Edit the message')}
		{onkeydown}
		onenter={() => form.querySelector<HTMLElement>('.primary')?.click()}
		{@attach (area) => area.focus()}
	/>
	<div class="buttons">
		<small class="soft">{t('This starts a copy of the chat from here. Files stay as they are.')}</small>
		<Button small onclick={onclose}>{t('Cancel')}</Button>
		<Button small kind="primary" onclick={() => onsend(text)}>{t('Resend')}</Button>
	</div>
</div>

<style>
	.editor {
		width: 100%;
		border: 1px solid var(--line-strong);
		border-radius: 16px;
	}

	.buttons {
		display: flex;
		gap: 8px;
		align-items: center;
		padding: 0 10px 10px 16px;
	}

	small {
		flex: 1;
		font-size: var(--type-caption);
	}
</style>

<script lang="ts">
	import { untrack } from 'svelte';
	import { editOf } from '../composer/draft.svelte';
	import TextArea from '../composer/TextArea.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';

	interface Props {
		/** When the message was sent. */
		at: string;
		withheld: boolean;
		text: string;
		onsend: (text: string) => Promise<unknown>;
		onclose: () => void;
	}

	let { at, withheld, text: original, onsend, onclose }: Props = $props();

	const kept = editOf(untrack(() => at));
	let text = $state(untrack(() => kept.value.text || original));
	let form: HTMLElement;

	$effect(() => kept.withhold(withheld));

	function onkeydown(event: KeyboardEvent) {
		if (event.key !== 'Escape') return;
		event.preventDefault();
		close();
	}

	function close() {
		kept.forget();
		onclose();
	}
</script>

<div class="editor" bind:this={form}>
	<TextArea
		bind:value={text}
		oninput={({ currentTarget }) => kept.change({ text: currentTarget.value })}
		aria-label={t('Edit the message')}
		{onkeydown}
		onenter={() => form.querySelector<HTMLElement>('.primary')?.click()}
		{@attach (area) => area.focus()}
	/>
	<div class="buttons">
		<small class="soft">{t('This starts a copy of the chat from here. Files stay as they are.')}</small>
		<Button small onclick={close}>{t('Cancel')}</Button>
		<Button small kind="primary" onclick={() => onsend(text).then(close)}>{t('Resend')}</Button>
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

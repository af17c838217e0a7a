<!-- @component A form that closes once it has been accepted, and otherwise says why and keeps what was typed. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Dialog from '../ui/Dialog.svelte';
	import Notice from '../ui/Notice.svelte';
	import { Saving } from './fields/saving.svelte';

	interface Props {
		title: string;
		/** The words on its button. */
		action: string;
		wide?: boolean;
		disabled?: boolean;
		submit: () => Promise<unknown>;
		onclose: () => void;
		children: Snippet;
	}

	let { title, action, wide, disabled, submit, onclose, children }: Props = $props();
	const id = $props.id();
	const saving = new Saving();

	async function onsubmit(event: SubmitEvent) {
		event.preventDefault();
		// If it was closed meanwhile, another may stand in its place.
		if (!saving.busy && (await saving.run(submit)) && !saving.left) onclose();
	}

	const focusFirst = (form: HTMLElement) =>
		queueMicrotask(() => form.querySelector<HTMLElement>('input, textarea')?.focus({ preventScroll: true }));
</script>

<Dialog {title} {wide} {onclose}>
	<form {id} {onsubmit} {@attach focusFirst}>
		{@render children()}
		{#if saving.error}<div {@attach (notice) => notice.scrollIntoView({ block: 'nearest' })}>
				<Notice tone="bad">{saving.error}</Notice>
			</div>{/if}
	</form>
	{#snippet footer()}
		<Button onclick={onclose}>{t('Cancel')}</Button>
		<Button kind="primary" type="submit" form={id} busy={saving.busy} {disabled}>{action}</Button>
	{/snippet}
</Dialog>

<style>
	form {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 16px;
	}
</style>

<!-- @component Saves on Enter and on leaving; long text also in a pause. What is being typed outranks any other change. -->
<script lang="ts">
	import { onDestroy, type Snippet } from 'svelte';
	import type { HTMLInputAttributes } from 'svelte/elements';
	import { on } from 'svelte/events';
	import { t } from '../../lang/lang.svelte';
	import { composing } from '../../ui/keys';
	import { toast } from '../../ui/toast.svelte';
	import Row, { type Words } from './Row.svelte';
	import { Saving } from './saving.svelte';
	import { mask, type Setting } from './setting';

	interface Props extends Words, Pick<HTMLInputAttributes, 'placeholder' | 'inputmode' | 'type'> {
		setting: Setting<string>;
		long?: boolean;
		stacked?: boolean;
		/** Goes beside the input. */
		children?: Snippet;
	}

	let { label, help, setting, long, stacked, placeholder, children: beside, ...rest }: Props = $props();
	const tellLost = (reason: string) => toast(t('“{label}” was not saved. {reason}', { label, reason }), { bad: true });
	const saving = new Saving(tellLost);
	let draft = $state<string>();
	let sent: string | undefined;
	let pause: ReturnType<typeof setTimeout>;

	async function commit() {
		clearTimeout(pause);
		const typed = draft;
		if (typed === undefined || typed === sent) return;
		sent = typed;
		const saved = await saving.run(() => setting.save((long ? typed : typed.trim()) || undefined));
		if (saved && draft === typed) draft = undefined;
		sent = undefined;
	}

	// Not every browser blurs a field that the Back button takes away.
	$effect(() => on(window, 'popstate', commit, { capture: true }));

	// A click on a link leaves the field and then its page, so a refusal may have shown for only a moment.
	onDestroy(() => saving.error && !saving.busy && tellLost(saving.error));

	const hidden = $derived(setting.value === mask && draft === undefined);
	const typing = $derived({
		value: draft ?? (hidden ? '' : (setting.value ?? '')),
		placeholder: hidden ? t('It holds a secret. Edit it in config.toml.') : (setting.usual ?? placeholder),
		readonly: hidden,
		onblur: commit,
		oninput({ currentTarget }: { currentTarget: { value: string } }) {
			draft = currentTarget.value;
			clearTimeout(pause);
			if (long) pause = setTimeout(commit, 800);
		},
	});

	function onkeydown(event: KeyboardEvent) {
		if (composing(event)) return;
		if (event.key === 'Enter') void commit();
		if (event.key === 'Escape') [draft, saving.error] = [undefined, ''];
	}
</script>

<Row {label} {help} {saving} key={setting.key} stacked={long || stacked}>
	{#snippet children(control)}
		{#if long}
			<textarea rows="4" {...control} {...typing}></textarea>
		{:else}
			<input
				autocomplete="off"
				autocapitalize="off"
				spellcheck="false"
				{...control}
				{...rest}
				{...typing}
				{onkeydown}
			/>
		{/if}
		{@render beside?.()}
	{/snippet}
</Row>

<style>
	textarea {
		min-height: 6rem;
		max-height: 24rem;
		padding-block: 8px;
		field-sizing: content;
	}
</style>

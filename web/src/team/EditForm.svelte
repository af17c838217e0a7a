<!-- @component The form of an edit. If another change comes first, it shows that beside what was typed, and the user chooses. -->
<script lang="ts" generics="T extends Record<string, string>">
	import type { Snippet } from 'svelte';
	import { Problem } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import { Saving } from '../settings/fields/saving.svelte';
	import Button from '../ui/Button.svelte';
	import Notice from '../ui/Notice.svelte';
	import type { Edit } from './edit';

	interface Props {
		label: string;
		edit: Edit<T>;
		/** It must name the revision on show, so that the server refuses to overwrite what the user has not seen. */
		save: (typed: Partial<T>) => Promise<unknown>;
		refresh: () => Promise<unknown>;
		/** Without it the form stays, and has buttons only while there is something to save. */
		onclose?: () => void;
		children: Snippet;
	}

	let { label, edit, save, refresh, onclose, children }: Props = $props();
	const saving = new Saving();
	let refused = $state(false);

	// Its own change may be announced before it is answered.
	const overtaken = $derived(edit.theirs.length > 0 && !saving.busy);

	function close() {
		edit.drop();
		saving.error = '';
		onclose?.();
	}

	async function write() {
		[refused, edit.saving] = [false, true];
		try {
			if (edit.typed) await save(edit.typed);
		} catch (failure) {
			if ((refused = failure instanceof Problem && failure.status === 409)) await refresh();
			throw failure;
		} finally {
			edit.saving = false;
		}
	}

	async function commit() {
		const sent = edit.typed;
		if (saving.busy || !(await saving.run(write))) return;
		const since = edit.typed;
		if (!since || since === sent) return close();
		// What was typed meanwhile is an edit of what has just been saved.
		edit.drop();
		edit.change(since);
	}

	/** Enter in a field is no choice between two versions. */
	function onsubmit(event: SubmitEvent) {
		event.preventDefault();
		if (!overtaken) void commit();
	}
</script>

<form aria-label={label} {onsubmit}>
	{@render children()}
	{#if overtaken}
		<div class="conflict" role="alert">
			<Notice tone="warn">
				{t(
					'This was changed elsewhere while you were editing. What you typed is still above, and is not saved. The other version reads:',
				)}
			</Notice>
			{#each edit.theirs as text, index (index)}<blockquote class={{ soft: !text }}>
					{text || t('(empty)')}
				</blockquote>{/each}
		</div>
	{/if}
	{#if saving.error && !(overtaken && refused)}<Notice tone="bad">{saving.error}</Notice>{/if}
	{#if overtaken}
		<footer>
			<Button onclick={close}>{t('Keep theirs')}</Button>
			<Button kind="primary" onclick={commit}>{t('Save mine instead')}</Button>
		</footer>
	{:else if onclose || edit.typed}
		<footer>
			<Button onclick={close}>{t('Cancel')}</Button>
			<Button kind="primary" type="submit" busy={saving.busy}>{t('Save')}</Button>
		</footer>
	{/if}
</form>

<style>
	form,
	.conflict {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
	}

	.conflict {
		gap: 8px;
	}

	blockquote {
		padding: 2px 12px;
		border-left: 2px solid var(--warn);
		white-space: pre-wrap;
		overflow-wrap: anywhere;
	}

	footer {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		justify-content: end;
	}
</style>

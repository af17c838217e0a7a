<script lang="ts">
	import { api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import { Saving } from '../settings/fields/saving.svelte';
	import Tick from '../settings/fields/Tick.svelte';
	import Button from '../ui/Button.svelte';
	import Dialog from '../ui/Dialog.svelte';
	import Notice from '../ui/Notice.svelte';
	import type { Memory } from './words';

	let { memory, onclose }: { memory: Memory; onclose: () => void } = $props();

	const saving = new Saving();
	let source = $state(false);

	async function erase() {
		const params = { path: { id: memory.id }, query: { source } };
		if ((await saving.run(() => api.DELETE('/api/memories/{id}', { params }))) && !saving.left) onclose();
	}
</script>

<Dialog title={t('Delete this memory?')} {onclose}>
	<div>
		<blockquote>{memory.text}</blockquote>
		<p>{t('It is erased, and no later turn is given it. This cannot be undone.')}</p>
		{#if memory.source.turn && !memory.source.gone}
			<Tick label={t('Also delete the turn that it came from')} bind:checked={source} />
			<p class="soft hint">
				{t('Otherwise what was said stays in “{title}”.', { title: memory.source.title || t('Untitled') })}
			</p>
		{/if}
		{#if saving.error}<Notice tone="bad">{saving.error}</Notice>{/if}
	</div>
	{#snippet footer()}
		<Button autofocus onclick={onclose}>{t('Cancel')}</Button>
		<Button kind="danger" onclick={erase}>{t('Delete for good')}</Button>
	{/snippet}
</Dialog>

<style>
	div {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
		overflow-wrap: anywhere;
	}

	blockquote {
		padding: 8px 12px;
		border-radius: var(--radius);
		background: var(--surface-sunken);
		white-space: pre-line;
	}

	.hint {
		margin: -10px 0 0 24px;
		font-size: var(--type-small);
	}
</style>

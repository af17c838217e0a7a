<!-- @component What apps can do with the text that is selected in a transcript, in a bar beneath it. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { actionsOn } from './actions';

	let { within }: { within: HTMLElement } = $props();

	let selected = $state.raw<{ text: string; x: number; y: number }>();
	let dragging = $state(false);
	let width = $state(0);
	let height = $state(0);

	const items = $derived(actionsOn('selection', take));

	function take() {
		const text = selected?.text;
		getSelection()?.removeAllRanges();
		return { text };
	}

	function look() {
		selected = undefined;
		const selection = getSelection();
		const text = selection?.toString().trim();
		if (!selection || !text || !within.contains(selection.anchorNode)) return;
		const [box, view] = [selection.getRangeAt(0).getBoundingClientRect(), within.getBoundingClientRect()];
		if (box.bottom < view.top || box.top > view.bottom) return;
		selected = { text, x: box.left - view.left, y: box.bottom - view.top };
	}

	look();
</script>

<svelte:window onresize={look} />
<svelte:document
	onselectionchange={look}
	onscrollcapture={look}
	onpointermove={({ buttons, target }) => (dragging = buttons > 0 && within.contains(target as Node))}
	onpointerup={() => (dragging = false)}
	onpointercancel={() => (dragging = false)}
/>

{#if selected && !dragging && items.length > 0}
	<div
		role="toolbar"
		tabindex="-1"
		aria-label={t('Send the selection to an app')}
		style:left="clamp(8px, {selected.x}px, 100% - {width + 10}px)"
		style:top="min({selected.y + 8}px, 100% - {height + 4}px)"
		onmousedown={(event) => event.preventDefault()}
		bind:clientWidth={width}
		bind:clientHeight={height}
	>
		{#each items as { label, help, run }, index (index)}
			<Button small kind="quiet" title={help} onclick={run}><span class="truncate">{label}</span></Button>
		{/each}
	</div>
{/if}

<style>
	div {
		position: absolute;
		z-index: 5;
		display: flex;
		flex-wrap: wrap;
		width: max-content;
		max-width: calc(100% - 16px);
		padding: 3px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		background: var(--surface-raised);
		box-shadow: var(--shadow-high);
		user-select: none;
	}
</style>

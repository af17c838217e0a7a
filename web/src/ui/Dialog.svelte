<!-- @component A modal dialog, open for as long as it is rendered. Its body scrolls. -->
<script lang="ts">
	import X from '@lucide/svelte/icons/x';
	import type { Snippet } from 'svelte';
	import { t } from '../lang/lang.svelte';
	import IconButton from './IconButton.svelte';
	import { modal } from './modal';

	interface Props {
		title: string;
		wide?: boolean;
		onclose: () => void;
		children: Snippet;
		footer?: Snippet;
	}

	let { title, wide, onclose, children, footer }: Props = $props();
</script>

<svelte:window onpopstate={onclose} />

<dialog class={{ wide }} aria-label={title} {onclose} {@attach modal}>
	<h2>{title}</h2>
	<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
	<div class="body" role="group" aria-label={title} tabindex="0">{@render children()}</div>
	{#if footer}<footer>{@render footer()}</footer>{/if}
	<span class="close"><IconButton icon={X} label={t('Close')} onclick={onclose} /></span>
</dialog>

<style>
	dialog {
		display: flex;
		flex-direction: column;
		width: min(28rem, 100vw - 24px);
		max-height: min(52rem, 100dvh - 48px);
		margin: auto;
	}

	.wide {
		width: min(44rem, 100vw - 24px);
	}

	h2 {
		padding: 18px 56px 8px 20px;
		font-size: var(--type-lead);
	}

	.body {
		padding: 4px 20px 20px;
		overflow-y: auto;
		outline: none;
	}

	footer {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		justify-content: end;
		padding: 4px 20px 16px;
	}

	.close {
		position: absolute;
		top: 12px;
		right: 12px;
	}
</style>

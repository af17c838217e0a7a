<!-- @component A box for a message, which grows with it. Enter sends, but on a touch screen, where it breaks the line. -->
<script lang="ts">
	import type { HTMLTextareaAttributes } from 'svelte/elements';
	import { composing } from '../ui/keys';

	interface Props extends Omit<HTMLTextareaAttributes, 'onkeydown'> {
		value: string;
		element?: HTMLTextAreaElement;
		/** Gets no key of an input method, and may prevent Enter. */
		onkeydown?: (event: KeyboardEvent) => void;
		onenter: (event: KeyboardEvent) => void;
	}

	let { value = $bindable(), element = $bindable(), onkeydown, onenter, ...rest }: Props = $props();

	function press(event: KeyboardEvent) {
		if (composing(event)) return;
		onkeydown?.(event);
		if (event.defaultPrevented || event.key !== 'Enter' || event.shiftKey) return;
		if (matchMedia('(hover: none)').matches && !event.ctrlKey && !event.metaKey) return;
		event.preventDefault();
		onenter(event);
	}
</script>

<!-- A hidden copy of the text gives the box its height. Past the first lines, that is the greatest anyway. -->
<div data-copy="{value.slice(0, 4000)} ">
	<textarea bind:this={element} bind:value rows="1" onkeydown={press} {...rest}></textarea>
</div>

<style>
	div {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		font-size: var(--type-body);
		line-height: 24px;

		@media (pointer: coarse) {
			font-size: var(--type-lead);
		}
	}

	div::after,
	textarea {
		grid-area: 1 / 1;
		max-height: min(20rem, 35dvh);
		padding: 14px 16px 10px;
	}

	div::after {
		overflow: hidden;
		visibility: hidden;
		white-space: pre-wrap;
		content: attr(data-copy);
	}

	textarea {
		border: 0;
		outline: none;
		background: none;
		resize: none;
	}
</style>

<!-- @component Some lines of a source. Until they come near the screen they are one text, which a search of the page still finds. -->
<script lang="ts">
	import { on } from 'svelte/events';
	import Line from './Line.svelte';

	interface Props {
		text: string;
		marks: string;
		first: number;
		marked?: number;
		numbered?: boolean;
		whole?: boolean;
	}

	let { text, marks, first, marked, numbered, whole }: Props = $props();
	let near = $state(false);

	const lines = $derived(text.split('\n'));
	const lineMarks = $derived(marks.split('\n'));

	function watch(element: HTMLElement) {
		near = !('oncontentvisibilityautostatechange' in element);
		return on(element, 'contentvisibilityautostatechange', (event) => {
			near ||= !(event as ContentVisibilityAutoStateChangeEvent).skipped;
		});
	}
</script>

<span class={{ far: first > 1 && !marked }} style:--count={lines.length} {@attach watch}>
	{#if near || first === 1 || marked}{#each lines as line, i (i)}<Line
				text={line}
				marks={lineMarks[i] ?? ''}
				number={numbered ? first + i : undefined}
				marked={first + i === marked}
				{whole}
			/>{/each}{:else}{`${text}\n`}{/if}
</span>

<style>
	span {
		display: block;
	}

	.far {
		content-visibility: auto;
		contain-intrinsic-size: auto 0 auto calc(var(--count) * 1lh);
	}
</style>

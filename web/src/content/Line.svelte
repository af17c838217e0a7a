<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import { exact } from '../lang/format';
	import { runsOf } from './highlight';
	import { written } from './written';

	let {
		text,
		marks,
		number,
		marked,
		whole,
	}: { text: string; marks: string; number?: number; marked: boolean; whole?: boolean } = $props();

	/** A minified file is one line, which no browser lays out quickly. */
	const longest = 20_000;

	// Being derived, these stay as they are when only other lines have changed.
	const cut = $derived(whole ? 0 : text.length - longest);
	const line = $derived(
		cut > 0 ? `${text.slice(0, longest)} ${t('… and {n} more characters', { n: exact(cut) })}` : text,
	);
	const own = $derived(cut > 0 ? '' : marks);
	const runs = $derived(runsOf(line, own));

	/** Unlike scrollIntoView, this moves nothing but the viewer. */
	function reveal(element: HTMLElement) {
		const viewer = element.offsetParent;
		viewer?.scrollTo({ top: element.offsetTop - viewer.clientHeight / 3 });
	}
</script>

<span class="line" data-number={number} aria-current={marked || undefined} {@attach marked && reveal}>
	{#each runs as run, i (i)}<span class={run.tone} {@attach written(run.text)}></span>{/each}
</span>

<style>
	.line {
		display: block;
		padding: 0 16px;
	}

	[aria-current] {
		background: var(--accent-soft);
	}

	.keyword {
		color: var(--code-keyword);
	}

	.string {
		color: var(--code-string);
	}

	.number {
		color: var(--code-number);
	}

	.name {
		color: var(--code-name);
	}

	.comment {
		color: var(--ink-soft);
	}
</style>

<!-- @component The one viewer of source. It draws only the lines near the screen, and colours them in a worker. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import { extensionOf } from './address';
	import { highlight } from './highlight';
	import Lines from './Lines.svelte';
	import Scroller from './Scroller.svelte';

	interface Props {
		text: string;
		language?: string;
		/** Gives the language, if that is not named. */
		path?: string;
		/** The line to mark and scroll to. */
		line?: number;
		numbered?: boolean;
		/** Folds long lines, as prose wants. */
		wrap?: boolean;
		/** Cuts no line short, however long. */
		whole?: boolean;
		/** Leaves out the box, to fill a view of its own. */
		bare?: boolean;
	}

	let { text, language, path = '', line, numbered, wrap, whole, bare }: Props = $props();

	const groupSize = 64;
	/** Milliseconds between two colourings of a text that grows. */
	const rest = 80;

	const shown = $derived(text.replace(/\r\n?/g, '\n').replace(/\n$/, ''));
	const grammar = $derived(language?.toLowerCase() || extensionOf(path));
	const lines = $derived(shown.split('\n'));
	const starts = $derived(Array.from({ length: Math.ceil(lines.length / groupSize) }, (_, i) => i * groupSize));

	let coloured = $state.raw({ text: '', grammar: '', marks: [] as string[] });
	let colouring = $state(false);
	const marks = $derived(coloured.grammar === grammar && shown.startsWith(coloured.text) ? coloured.marks : []);

	async function colour(text: string, grammar: string) {
		colouring = true;
		coloured = { text, grammar, marks: await highlight(text, grammar) };
		setTimeout(() => (colouring = false), rest);
	}

	$effect(() => {
		if (grammar && !colouring && (coloured.text !== shown || coloured.grammar !== grammar)) void colour(shown, grammar);
	});

	const group = (all: string[], start: number) => all.slice(start, start + groupSize).join('\n');
</script>

<div class={['source', { bare }]}>
	<Scroller label={path || t('Source')}>
		<pre
			class={{ wrap }}
			style:--digits={Math.max(String(lines.length).length, 2)}>{#each starts as start (start)}<Lines
					text={group(lines, start)}
					marks={group(marks, start)}
					first={start + 1}
					marked={line && line > start && line <= start + groupSize ? line : undefined}
					{numbered}
					{whole}
				/>{/each}</pre>
	</Scroller>
</div>

<style>
	.source {
		display: flex;
		flex-direction: column;
		min-width: 0;
		max-height: inherit;
		min-height: 0;
		border-radius: var(--radius);
		background: var(--surface-sunken);
	}

	.bare {
		flex: 1;
		border-radius: 0;
		background: none;
	}

	pre {
		width: max-content;
		min-width: 100%;
		padding: 12px 0;
		font: var(--type-small) / 20px var(--font-mono);
		font-variant-ligatures: none;
		color: var(--ink);
		tab-size: 4;

		:global([data-number])::before {
			content: attr(data-number);
			display: inline-block;
			width: calc(var(--digits) * 1ch + 2ch);
			padding-right: 2ch;
			color: var(--ink-soft);
			text-align: right;
		}
	}

	.wrap {
		width: auto;
		white-space: pre-wrap;
		overflow-wrap: anywhere;
	}
</style>

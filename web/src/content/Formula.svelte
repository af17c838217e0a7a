<!-- @component TeX, which shows as it was written until it is typeset, and if it cannot be. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Scroller from './Scroller.svelte';

	let { tex, display }: { tex: string; display: boolean } = $props();

	const source = $derived(tex);
	const centred = $derived(display);
	/** One in a sentence that is this long may be wider than a phone. */
	const long = $derived(tex.length > 60);
	let drawn = $state(false);

	function typeset(element: HTMLElement) {
		const asked = [source, element, centred] as const;
		let timer: ReturnType<typeof setTimeout> | undefined;
		// Each gets a task of its own, so that a page of them does not make a long one.
		const loaded = import('./typeset').then(
			({ typeset }) => void (timer = setTimeout(() => (drawn = typeset(...asked)))),
			() => {},
		);
		return () => void loaded.then(() => clearTimeout(timer));
	}
</script>

{#snippet formula()}<span {@attach typeset}></span>{#if !drawn}<code>{tex}</code>{/if}{/snippet}

{#if display || long}
	<span class={display ? 'display' : 'long'}><Scroller label={t('Formula')}>{@render formula()}</Scroller></span>
{:else}
	{@render formula()}
{/if}

<style>
	.display,
	.long {
		display: flex;
		white-space: normal;

		> :global(*) {
			padding: 4px 2px;
			overflow-y: hidden;
		}
	}

	.long {
		display: inline-flex;
		max-width: 100%;
		margin-block: -4px;
	}

	span :global(.katex) {
		overflow-wrap: normal;
	}

	span :global(.katex-display) {
		margin: 0;
	}
</style>

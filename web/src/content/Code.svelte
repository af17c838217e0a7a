<!-- @component A block of code. One in Mermaid becomes its diagram once the text is whole, since drawing is slow. -->
<script lang="ts">
	import CodeIcon from '@lucide/svelte/icons/code';
	import { t } from '../lang/lang.svelte';
	import { family, isDark } from '../theme/theme.svelte';
	import CopyButton from '../ui/CopyButton.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { getReader } from './context';
	import type { Diagram } from './diagram';
	import Scroller from './Scroller.svelte';
	import Source from './Source.svelte';

	let { text, language }: { text: string; language?: string } = $props();

	const reader = getReader();
	const source = $derived(language?.toLowerCase() === 'mermaid' && !reader.streaming ? text : '');
	let diagram = $state.raw<Diagram | 'broken'>();
	let asSource = $state(false);

	$effect(() => {
		void family.value;
		const [wanted, dark] = [source, isDark()];
		if (!wanted) return void (diagram = undefined);
		let current = true;
		void import('./diagram')
			.then(({ draw }) => draw(wanted, dark))
			.catch(() => 'broken' as const)
			.then((drawn) => current && (diagram = drawn));
		return () => (current = false);
	});
</script>

<figure>
	<figcaption>
		<span class="truncate soft">{diagram === 'broken' ? t('This diagram could not be drawn') : language}</span>
		{#if typeof diagram === 'object'}
			<IconButton
				small
				icon={CodeIcon}
				label={t('Show the source')}
				aria-pressed={asSource}
				onclick={() => (asSource = !asSource)}
			/>
		{/if}
		<CopyButton {text} />
	</figcaption>
	{#if typeof diagram === 'object' && !asSource}
		<Scroller label={t('Diagram')}>
			<img src={diagram.url} alt={t('Diagram')} style:--natural="{diagram.width}px" />
		</Scroller>
	{:else}
		<Source {text} {language} bare />
	{/if}
</figure>

<style>
	figure {
		border-radius: var(--radius-large);
		background: var(--surface-sunken);
		white-space: normal;
	}

	figcaption {
		position: relative;
		z-index: 1;
		display: flex;
		align-items: center;
		margin-bottom: -8px;
		padding: 4px 4px 0 16px;
		font-size: var(--type-caption);
	}

	span {
		flex: 1;
	}

	/* It shrinks to fit only as long as its words can be read. */
	img {
		display: block;
		width: clamp(var(--natural) * 0.7, 100%, var(--natural) + 32px);
		margin: auto;
		padding: 16px;
	}
</style>

<!-- @component One page, which holds a picture only while it is near the screen. Its words lie over that, to be selected. -->
<script lang="ts">
	import { TextLayer, type PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
	import { t } from '../lang/lang.svelte';

	/** The shape is the first page's, and stands for this one's until that is known. */
	let { pdf, number, shape }: { pdf: PDFDocumentProxy; number: number; shape: number } = $props();

	/** Phones refuse a canvas that is much larger. */
	const mostPixels = 12e6;
	let near = $state(false);
	let width = $state(0);
	let size = $state.raw<{ width: number; height: number }>();
	let failed = $state(false);
	// In steps, so that dragging the panel's edge does not draw it again and again.
	const pixels = $derived(Math.ceil((width * devicePixelRatio) / 400) * 400);

	function watch(element: HTMLElement) {
		const observer = new IntersectionObserver((entries) => (near = !!entries.at(-1)?.isIntersecting), {
			root: element.closest('[tabindex]'),
			rootMargin: '100% 0px',
		});
		observer.observe(element);
		return () => observer.disconnect();
	}

	function paint(sheet: HTMLElement) {
		const wanted = pixels;
		let current = true;
		(async () => {
			const page = await pdf.getPage(number);
			const natural = (size = page.getViewport({ scale: 1 }));
			const scale = Math.min(wanted / natural.width, Math.sqrt(mostPixels / natural.width / natural.height));
			const viewport = page.getViewport({ scale });
			const canvas = Object.assign(document.createElement('canvas'), {
				width: viewport.width,
				height: viewport.height,
			});
			const container = document.createElement('div');
			if (current) await page.render({ canvas, viewport }).promise;
			if (current)
				await new TextLayer({ textContentSource: page.streamTextContent(), container, viewport: natural }).render();
			if (current) sheet.replaceChildren(canvas, container);
			page.cleanup();
		})().catch(() => (failed = current));
		return () => (current = false);
	}
</script>

<div
	class="page"
	role="group"
	aria-label={t('Page {n}', { n: number })}
	style:aspect-ratio={size ? size.width / size.height : shape}
	style:--total-scale-factor={size && width / size.width}
	bind:clientWidth={width}
	{@attach watch}
>
	{#if failed}
		<p>{t('This page could not be drawn.')}</p>
	{:else if near && pixels}
		<div class="sheet" {@attach paint}></div>
	{/if}
</div>

<style>
	.page {
		--scale-round-x: 1px;
		--scale-round-y: 1px;
		position: relative;
		margin-bottom: 12px;
		overflow: clip;
		background: var(--page-white);
		box-shadow: 0 0 0 1px var(--line);
	}

	p {
		padding: 12px;
		background: var(--surface-sunken);
	}

	.sheet > :global(*) {
		position: absolute;
		inset: 0;
		width: 100%;
		height: 100%;
		line-height: 1;
		transform-origin: 0 0;
	}

	/* pdf.js gives each word these measures, and leaves it to the page to apply them. */
	.sheet :global(:is(span, br)) {
		--font-height: 0;
		--scale-x: 1;
		--rotate: 0deg;
		--type-pdf: calc(var(--total-scale-factor) * var(--font-height));
		position: absolute;
		font-size: var(--type-pdf);
		color: transparent;
		white-space: pre;
		transform: rotate(var(--rotate)) scaleX(var(--scale-x));
		transform-origin: 0 0;
	}

	.sheet :global([data-main-rotation='90']) {
		transform: rotate(90deg) translateY(-100%);
	}

	.sheet :global([data-main-rotation='180']) {
		transform: rotate(180deg) translate(-100%, -100%);
	}

	.sheet :global([data-main-rotation='270']) {
		transform: rotate(270deg) translateX(-100%);
	}

	.sheet :global(::selection) {
		background: color-mix(in srgb, var(--chart-1) 30%, transparent);
	}
</style>

<!-- @component A PDF, drawn by pdf.js, since phones show none inside a page. -->
<script lang="ts">
	import ZoomIn from '@lucide/svelte/icons/zoom-in';
	import ZoomOut from '@lucide/svelte/icons/zoom-out';
	import { getDocument, GlobalWorkerOptions, version } from 'pdfjs-dist/legacy/build/pdf.mjs';
	import worker from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url';
	import { onDestroy, type Snippet } from 'svelte';
	import Scroller from '../content/Scroller.svelte';
	import { exact, percent } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Waiting from '../ui/Waiting.svelte';
	import { whole, type Opened } from './file';
	import PdfPage from './PdfPage.svelte';

	let { file, unreadable }: { file: Opened; unreadable: Snippet } = $props();

	GlobalWorkerOptions.workerSrc = worker;
	/** The build puts them there. */
	const parts = `/assets/pdfjs-${version}/`;

	async function start() {
		const data = await (await whole(file)).arrayBuffer();
		// The page's policy allows no WebAssembly.
		return getDocument({
			data,
			cMapUrl: parts,
			standardFontDataUrl: parts,
			wasmUrl: parts,
			useWasm: false,
			verbosity: 0,
		});
	}

	const task = start();
	const loaded = task.then(async ({ promise }) => {
		const pdf = await promise;
		const { width, height } = (await pdf.getPage(1)).getViewport({ scale: 1 });
		return { pdf, shape: width / height };
	});
	onDestroy(() => void task.then((started) => started.destroy()).catch(() => {}));

	let zoom = $state(1);
</script>

{#await loaded}
	<Waiting />
{:then { pdf, shape }}
	<Scroller label={t('Pages')}>
		<div style:width="{zoom * 100}%">
			{#each { length: pdf.numPages }, i (i)}<PdfPage {pdf} number={i + 1} {shape} />{/each}
		</div>
	</Scroller>
	<footer class="soft">
		<span>{t('Pages: {n}', { n: exact(pdf.numPages) })}</span>
		<IconButton small icon={ZoomOut} label={t('Zoom out')} disabled={zoom === 1} onclick={() => (zoom -= 0.5)} />
		{percent(zoom)}
		<IconButton small icon={ZoomIn} label={t('Zoom in')} disabled={zoom === 3} onclick={() => (zoom += 0.5)} />
	</footer>
{:catch}
	{@render unreadable()}
{/await}

<style>
	div {
		padding: 4px 12px 0;
	}

	footer {
		display: flex;
		gap: 4px;
		align-items: center;
		padding: 4px 14px 4px 20px;
		font-size: var(--type-caption);
	}

	span {
		flex: 1;
	}
</style>

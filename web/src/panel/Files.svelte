<!-- @component The tree, or a search's results, and with them the file that is open. -->
<script lang="ts">
	import RefreshCw from '@lucide/svelte/icons/refresh-cw';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { composing } from '../ui/keys';
	import Segmented from '../ui/Segmented.svelte';
	import Folder from './Folder.svelte';
	import { panel } from './panel.svelte';
	import Preview from './Preview.svelte';
	import Results from './Results.svelte';

	let { session, revision: events }: { session: string; revision: number } = $props();

	let typed = $state('');
	let within = $state<'names' | 'contents'>('names');
	let enlarged = $state(false);
	let list = $state<HTMLElement>();
	/** Other programs change files too, and Keel hears nothing of that. */
	let asked = $state(0);

	const revision = $derived(events + asked);
	const file = $derived(panel.chosen.file);

	function press(event: KeyboardEvent) {
		const first = list?.querySelector<HTMLElement>(':scope > :not([hidden]) [data-row]');
		if (composing(event)) return;
		if (event.key === 'ArrowDown') first?.focus();
		else if (event.key === 'Enter' && typed) first?.click();
		else if (event.key === 'Escape' && typed) typed = '';
		else return;
		event.preventDefault();
	}

	function close() {
		enlarged = false;
		panel.choose({ file: undefined, line: undefined });
	}
</script>

<svelte:window onfocus={() => asked++} />

<div class="files">
	<div class={['split', { both: file }]}>
		<div class="finder" hidden={!!file && enlarged}>
			<div class="search">
				<input
					type="search"
					aria-label={t('Search files')}
					placeholder={t('Search files')}
					maxlength="500"
					bind:value={typed}
					onkeydown={press}
				/>
				{#if typed}
					<Segmented
						label={t('Search in')}
						options={[
							{ value: 'names', label: t('Names') },
							{ value: 'contents', label: t('Contents') },
						]}
						bind:value={within}
					/>
				{:else}
					<IconButton icon={RefreshCw} label={t('Refresh')} onclick={() => asked++} />
				{/if}
			</div>
			<div class="list" bind:this={list}>
				{#if typed}<div><Results {session} {revision} bind:typed {within} /></div>{/if}
				<div hidden={!!typed}><Folder {session} {revision} /></div>
			</div>
		</div>
		{#if file}
			{#key file}<Preview {session} {revision} path={file} line={panel.chosen.line} bind:enlarged {close} />{/key}
		{/if}
	</div>
</div>

<style>
	.files {
		flex: 1;
		min-height: 0;
		container-type: size;
	}

	.split,
	.finder:not([hidden]) {
		display: flex;
		flex-direction: column;
		height: 100%;
	}

	.both .finder:not([hidden]) {
		flex: none;
		height: max(32%, 132px);
		border-bottom: 1px solid var(--line);
	}

	@container (min-width: 720px) {
		.both {
			flex-direction: row;

			.finder:not([hidden]) {
				width: 280px;
				height: 100%;
				border-right: 1px solid var(--line);
				border-bottom: 0;
			}
		}
	}

	.search {
		display: flex;
		gap: 8px;
		align-items: center;
		padding: 0 12px 8px;
	}

	input {
		flex: 1;
	}

	.list {
		flex: 1;
		min-height: 0;
		padding: 0 12px 8px;
		overflow-y: auto;
	}
</style>

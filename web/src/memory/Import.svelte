<!-- @component Sends a file, shows how far that has come, and then what came of it. Closing it stops the import. -->
<script lang="ts" generics="Report">
	import { onDestroy, type Snippet } from 'svelte';
	import { percent, reason } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import FileButton from '../settings/FileButton.svelte';
	import Button from '../ui/Button.svelte';
	import Dialog from '../ui/Dialog.svelte';
	import Notice from '../ui/Notice.svelte';
	import { post } from './post';

	interface Props {
		title: string;
		help: string;
		accept: string;
		url: string;
		tell: (report: Report) => { summary: string; problems: string[] };
		onclose: () => void;
		/** The choices that go with the file. */
		children?: Snippet;
	}

	let { title, help, accept, url, tell, onclose, children }: Props = $props();

	/** A file can have thousands. */
	const mostProblems = 100;
	const leaving = new AbortController();
	/** The share of the file that has been sent, while the import lasts. */
	let sent = $state<number>();
	let report = $state.raw<Report>();
	let error = $state('');

	async function take(file: File) {
		[sent, report, error] = [0, undefined, ''];
		try {
			report = await post<Report>(url, file, (share) => (sent = share), leaving.signal);
		} catch (failure) {
			error = reason(failure);
		}
		sent = undefined;
	}

	onDestroy(() => leaving.abort());
</script>

<Dialog {title} {onclose}>
	<div class="import">
		<p class="soft">{help}</p>
		{#if children}<fieldset disabled={sent !== undefined}>{@render children()}</fieldset>{/if}
		<FileButton label={t('Choose a file')} {accept} {take} />
		{#if error}<Notice tone="bad">{error}</Notice>{/if}
		<div class="outcome" role="status">
			{#if sent !== undefined}
				<label>
					{#if sent < 1}
						{t('Sending the file: {share}', { share: percent(sent) })}<progress value={sent}></progress>
					{:else}
						{t('Reading the file…')}<progress></progress>
					{/if}
				</label>
			{:else if report}
				{const { summary, problems } = $derived(tell(report))}
				<Notice tone={problems.length > 0 ? 'warn' : 'good'}>{summary}</Notice>
				{#if problems.length > 0}
					<ul>
						{#each problems.slice(0, mostProblems) as problem, index (index)}<li>{problem}</li>{/each}
						{#if problems.length > mostProblems}<li>
								{t('{count} more', { count: problems.length - mostProblems })}
							</li>{/if}
					</ul>
				{/if}
			{/if}
		</div>
	</div>
	{#snippet footer()}<Button onclick={onclose}>
			{sent !== undefined ? t('Stop') : report ? t('Done') : t('Cancel')}
		</Button>{/snippet}
</Dialog>

<style>
	.import,
	fieldset,
	.outcome {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
	}

	fieldset {
		min-width: 0;
		padding: 0;
		border: 0;
	}

	progress {
		width: 100%;
		accent-color: var(--accent);
	}

	ul {
		padding-left: 20px;
		font-size: var(--type-small);
		overflow-wrap: anywhere;
	}
</style>

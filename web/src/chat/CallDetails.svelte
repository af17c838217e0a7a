<script lang="ts">
	import type { Api } from '../api/client';
	import Source from '../content/Source.svelte';
	import { t } from '../lang/lang.svelte';
	import Attachments from './Attachments.svelte';
	import ChangeDiff from './ChangeDiff.svelte';
	import Fields from './Fields.svelte';

	let { call, printing }: { call: Api<'Call'>; printing?: string } = $props();

	const shownLines = 10;

	/** As a terminal leaves it: with no colours, and with only the last state of each progress bar. */
	const plain = (text: string) =>
		text
			// eslint-disable-next-line no-control-regex -- Those are what it removes.
			.replace(/\x1b\[[\d;?]*[a-z]/gi, '')
			// Only from the start of a line, or a long one would be read again from each of its characters.
			.replace(/(?<![^\n])[^\n]*\r(?!\n|$)/g, '');

	const tail = (text: string) => text.trimEnd().split('\n').slice(-shownLines).join('\n');

	// Its line has room for a short subject.
	const fields = $derived(call.arguments?.filter(({ value }) => value !== call.subject || value.length > 32) ?? []);
</script>

<div class="details">
	{#each call.changes ?? [] as change (change.path)}
		{#if call.changes?.length !== 1}<code class="path">{change.path}</code>{/if}
		<div class="box"><ChangeDiff {change} /></div>
	{:else}
		{#if fields.length === 1 && fields[0]?.name === 'command'}
			<div class="box"><Source text={fields[0].value} language="bash" wrap /></div>
		{:else if fields.length > 0}
			<Fields {fields} />
		{/if}
	{/each}
	{#if printing}
		<Source text={tail(plain(printing))} />
	{:else if call.result}
		<div class="box"><Source text={plain(call.result)} wrap={call.status !== 'done'} /></div>
	{:else if call.status !== 'done'}
		<p class="soft">{t('No result yet.')}</p>
	{/if}
	<Attachments images={call.images ?? []} />
	{#if call.verdict}<p class="soft">{call.verdict}</p>{/if}
</div>

<style>
	.details {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 8px;
		justify-content: start;
		padding: 2px 0 8px;
		font-size: var(--type-small);
	}

	.path {
		overflow-wrap: anywhere;
	}

	.box {
		max-height: 20rem;
	}
</style>

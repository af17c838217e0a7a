<!-- @component A message that the user did not write: workers' reports to their leader, or a leader's word to a worker. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import type { Api } from '../api/client';
	import Markdown from '../content/Markdown.svelte';
	import { t } from '../lang/lang.svelte';
	import Report from './Report.svelte';
	import Speech from './Speech.svelte';

	interface Props {
		message: { text?: string; reports?: Api<'Report'>[] };
		at?: string;
		/** Says how the message stands. */
		marks?: Snippet;
	}

	let { message, at, marks }: Props = $props();
</script>

{#each message.reports ?? [] as report, index (index)}
	<Report {report} {at} />
{:else}
	<Speech label={t('From the leader')} {at} {marks}><Markdown text={message.text ?? ''} /></Speech>
{/each}

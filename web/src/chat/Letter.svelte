<!-- @component What background work had to say: a reminder as it was written, or a result as Markdown, with its files. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import Markdown from '../content/Markdown.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Prose from './Prose.svelte';

	/** The session is the one on show, if any, whose side panel can open the paths in it. */
	let { letter, session }: { letter?: Api<'Relayed'>; session?: string } = $props();
</script>

{#if letter?.plain}
	<p>{letter.text}</p>
{:else if letter?.text && session}
	<Prose text={letter.text} {session} />
{:else if letter?.text}
	<Markdown text={letter.text} />
{/if}
{#if letter?.files}<Lazy load={() => import('./Presented.svelte')} files={letter.files} />{/if}

<style>
	p {
		white-space: pre-wrap;
		overflow-wrap: anywhere;
	}
</style>

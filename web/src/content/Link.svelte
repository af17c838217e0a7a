<!-- @component A link in somebody else's text. It opens a page in a new tab, or a file in Keel, or else is only its words. -->
<script lang="ts">
	import { hasContext, setContext, type Snippet } from 'svelte';
	import { addressOf } from './address';
	import { getReader } from './context';

	let { href, title, children }: { href: string; title?: string | null; children: Snippet } = $props();

	const reader = getReader();
	// A linked picture leads where its link does.
	const nested = hasContext('link');
	setContext('link', true);
	const address = $derived(addressOf(nested ? '' : href));

	function open(event: MouseEvent, path: string) {
		event.preventDefault();
		reader.onfile?.(path);
	}
</script>

{#if address.kind === 'remote'}
	<!-- The tooltip is where it leads, whatever its author would rather say. -->
	<a href={address.url} title={address.url} target="_blank" rel="noopener noreferrer">{@render children()}</a>
{:else if address.kind === 'file' && reader.onfile}
	<a
		href={reader.fileUrl?.(address.path) ?? '#'}
		title={title ?? address.path}
		onclick={(event) => open(event, address.path)}
	>
		{@render children()}
	</a>
{:else}
	{@render children()}
{/if}

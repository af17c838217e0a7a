<!-- @component A picture in somebody else's text. To load a remote one would tell its host what the address holds, so that is a link. -->
<script lang="ts">
	import Image from '@lucide/svelte/icons/image';
	import { addressOf } from './address';
	import { getReader } from './context';
	import Link from './Link.svelte';
	import { pictureUrl } from './picture';

	let { href, alt }: { href: string; alt: string } = $props();

	const reader = getReader();
	const address = $derived(addressOf(href));
	const path = $derived(address.kind === 'file' ? address.path : '');
	const url = $derived(address.kind === 'picture' ? address.url : path && reader.fileUrl?.(path));
	let broken = $state<string>();
</script>

{#snippet words()}<span class="glyph"><Image size={14} /></span>{alt || path || href.slice(0, 80)}{/snippet}

<Link {href}>
	{#if url && url !== broken}
		{#await pictureUrl(path, url) then src}
			<img {src} alt={alt || path} onerror={() => (broken = url)} />
		{:catch}
			{@render words()}
		{/await}
	{:else}
		{@render words()}
	{/if}
</Link>

<style>
	img {
		max-width: 100%;
		max-height: 28rem;
		border-radius: var(--radius);
		object-fit: contain;
		vertical-align: middle;
	}

	.glyph {
		margin-right: 4px;
		vertical-align: -2px;
	}
</style>

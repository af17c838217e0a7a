<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Waiting from '../ui/Waiting.svelte';
	import { inert } from './inert';

	let { html, title, urlOf }: { html: string; title: string; urlOf: (path: string) => string } = $props();
</script>

{#await inert(html, urlOf)}
	<Waiting />
{:then srcdoc}
	<iframe {title} sandbox="" referrerpolicy="no-referrer" {srcdoc}></iframe>
	<p class="soft">{t('Scripts, links and remote content are off in a preview.')}</p>
{/await}

<style>
	iframe {
		flex: 1;
		min-height: 0;
		margin: 4px 12px 0;
		border: 1px solid var(--line);
		border-radius: var(--radius);
		color-scheme: light;
		background: var(--page-white);
	}

	p {
		padding: 8px 20px;
		font-size: var(--type-caption);
	}
</style>

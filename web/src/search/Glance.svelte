<!-- @component The best few messages for what is typed in the sidebar, and the way to the rest. -->
<script lang="ts">
	import Search from '@lucide/svelte/icons/search';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { bestFor } from './best.svelte';
	import { hitPath, keyOf } from './hits';
	import { searchPath } from './path';
	import Snippet from './Snippet.svelte';

	let { words, agent }: { words: string; agent: string } = $props();

	const found = bestFor(
		() => words,
		() => agent,
	);
</script>

<section aria-label={t('Messages')}>
	<h2 class="soft">{t('Messages')}</h2>
	{#each found.value?.hits ?? [] as hit (keyOf(hit))}
		<a href={hitPath(hit)}>
			<span class="truncate">{hit.title || t('Untitled')}</span>
			<small class="soft"><Snippet {hit} narrow /></small>
		</a>
	{:else}
		{#if found.value?.q || found.error}<p class="soft">{found.error ?? t('No message matches')}</p>{/if}
	{/each}
	<Button small kind="quiet" icon={Search} href={searchPath(words, agent)}>{t('Search all messages')}</Button>
</section>

<style>
	h2 {
		padding: 16px 8px 4px;
		font-size: var(--type-caption);
		font-weight: 500;
	}

	a,
	p {
		display: grid;
		padding: 6px 8px;
	}

	a {
		border-radius: var(--radius);
		outline-offset: -2px;
		color: inherit;
		text-decoration: none;

		&:hover {
			background: var(--hover);
		}
	}

	p,
	small {
		font-size: var(--type-small);
	}

	small {
		display: -webkit-box;
		overflow: hidden;
		overflow-wrap: anywhere;
		-webkit-box-orient: vertical;
		-webkit-line-clamp: 2;
		line-clamp: 2;
	}
</style>

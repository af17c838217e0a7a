<script lang="ts">
	import { agentNamed } from '../api/shared';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import { nameOf } from '../sidebar/agents';
	import Badge from '../ui/Badge.svelte';
	import { hitPath, type Hit } from './hits';
	import Snippet from './Snippet.svelte';

	let { hit }: { hit: Hit } = $props();

	/** In a chat on a platform, others may have spoken too. */
	const person = $derived(hit.channel || t('You'));
	const speaker = $derived(hit.role === 'user' ? person : nameOf(agentNamed(hit.agent) ?? { id: hit.agent }));
</script>

<a href={hitPath(hit)}>
	<span class="where">
		<strong class="truncate">{hit.title || t('Untitled')}</strong>
		{#if hit.archived}<Badge>{t('Archived')}</Badge>{/if}
		<small class="soft">{speaker} · <time datetime={hit.at}>{dateTime(hit.at)}</time></small>
	</span>
	<p class="soft"><Snippet {hit} /></p>
</a>

<style>
	a {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 4px;
		padding: 12px 16px;
		outline-offset: -2px;
		color: inherit;
		text-decoration: none;

		&:hover {
			background: var(--hover);
		}

		&:first-child {
			border-start-start-radius: inherit;
			border-start-end-radius: inherit;
		}

		&:last-child {
			border-end-start-radius: inherit;
			border-end-end-radius: inherit;
		}
	}

	.where {
		display: flex;
		flex-wrap: wrap;
		gap: 0 8px;
		align-items: baseline;
	}

	strong {
		font-weight: 500;
	}

	small {
		font-size: var(--type-caption);
	}

	p {
		overflow-wrap: anywhere;
	}
</style>

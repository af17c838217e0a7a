<script lang="ts">
	import Link from '@lucide/svelte/icons/link';
	import Plus from '@lucide/svelte/icons/plus';
	import X from '@lucide/svelte/icons/x';
	import { api, body } from '../api/client';
	import type { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Entry from '../settings/fields/Entry.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import Section from '../settings/Section.svelte';
	import Button from '../ui/Button.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { byNumber } from './board.svelte';
	import Nothing from './Nothing.svelte';
	import type { Card } from './words';

	let { card, query }: { card: Card; query: Query<Card | null> } = $props();
	let adding = $state<{ url: string; title: string }>();

	const route = '/api/cards/{number}/links';

	const add = async (link: Card['links'][number]) =>
		query.set(await body(api.POST(route, { ...byNumber(card.number), body: link })));
	const remove = async (url: string) =>
		query.set(await body(api.DELETE(route, { params: { path: { number: card.number }, query: { url } } })));
</script>

<Section title={t('Links')}>
	{#snippet actions()}
		<Button small icon={Plus} onclick={() => (adding = { url: '', title: '' })}>{t('Add a link')}</Button>
	{/snippet}
	{#each card.links as { url, title } (url)}
		<div class="link">
			<Link size={16} />
			<!-- A worker may have named it, so where it leads is always in view. -->
			<a href={url} title={url} target="_blank" rel="noopener noreferrer">
				<span class="truncate">{title || url}</span>
				{#if title}<small class="soft truncate">{url}</small>{/if}
			</a>
			<IconButton small icon={X} label={t('Remove the link')} onclick={() => remove(url)} />
		</div>
	{:else}
		<Nothing text={t('Link a pull request, a design or anything else that belongs to this card.')} />
	{/each}
</Section>
{#if adding}
	{const link = $derived(adding)}
	<FormDialog title={t('Add a link')} action={t('Add')} submit={() => add(link)} onclose={() => (adding = undefined)}>
		<Entry label={t('Address')} example="https://" inputmode="url" bind:value={link.url} />
		<Entry label={t('Title')} required={false} maxlength={200} bind:value={link.title} />
	</FormDialog>
{/if}

<style>
	.link {
		display: flex;
		gap: 12px;
		align-items: center;
		padding: 8px 12px 8px 16px;
		color: var(--ink-soft);
	}

	a {
		display: grid;
		flex: 1;
		min-width: 0;
		text-decoration: none;

		&:hover span {
			text-decoration: underline;
		}
	}

	small {
		font-size: var(--type-caption);
	}
</style>

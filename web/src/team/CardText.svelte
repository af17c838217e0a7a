<!-- @component A card's title, status and spec, to read or to edit. -->
<script lang="ts">
	import Pencil from '@lucide/svelte/icons/pencil';
	import { untrack } from 'svelte';
	import { api, body } from '../api/client';
	import type { Query } from '../api/query.svelte';
	import Markdown from '../content/Markdown.svelte';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Segmented from '../ui/Segmented.svelte';
	import { attempt } from '../ui/toast.svelte';
	import { byNumber } from './board.svelte';
	import CardFields from './CardFields.svelte';
	import { Edit } from './edit';
	import EditForm from './EditForm.svelte';
	import { columns, type Card, type Status } from './words';

	let { card, query }: { card: Card; query: Query<Card | null> } = $props();

	const { number, created_at } = untrack(() => card);
	// Another installation at this address may have had a card of that number.
	const edit = new Edit(`card.${number}.${created_at}`, () => ({ title: card.title, spec: card.spec }));
	let editing = $state(!!edit.typed);
	/** The focus then goes back to where the edit began. */
	let edited = $state(false);
	let status = $derived(card.status);

	async function save(typed: { title?: string; spec?: string }) {
		query.set(
			await body(
				api.PATCH('/api/cards/{number}', { ...byNumber(number), body: { ...typed, revision: card.revision } }),
			),
		);
	}

	async function move(to: Status) {
		status = to;
		const moved = await attempt(() =>
			body(api.POST('/api/cards/{number}/move', { ...byNumber(number), body: { status: to } })),
		);
		if (moved) query.set(moved);
		else status = card.status;
	}
</script>

{#if editing}
	<div {@attach (form) => form.querySelector('input')?.focus()}>
		<EditForm
			label={t('Edit the card')}
			{edit}
			{save}
			refresh={query.refresh}
			onclose={() => ([editing, edited] = [false, true])}
		>
			<CardFields card={edit.value} onchange={edit.change} />
		</EditForm>
	</div>
{:else}
	<article>
		<header>
			<h1>{card.title}</h1>
			<Button icon={Pencil} onclick={() => (editing = true)} {@attach (button) => void (edited && button.focus())}>
				{t('Edit')}
			</Button>
		</header>
		<div class="standing">
			<Segmented label={t('Status')} options={columns()} bind:value={() => status, move} />
			<small class="soft">{t('Changed {time}', { time: dateTime(card.changed_at) })}</small>
		</div>
		<div class="spec">
			{#if card.spec}<Markdown text={card.spec} />{:else}<p class="soft">
					{t('It has no spec. Edit the card to say what is to be done.')}
				</p>{/if}
		</div>
	</article>
{/if}

<style>
	article {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
	}

	header {
		display: flex;
		gap: 12px;
		align-items: start;
	}

	h1 {
		flex: 1;
		min-width: 0;
		font-size: var(--type-title);
		overflow-wrap: anywhere;
	}

	.standing {
		display: flex;
		flex-wrap: wrap;
		gap: 4px 12px;
		align-items: center;
	}

	small {
		font-size: var(--type-small);
	}

	.spec {
		margin-top: 8px;
		font-size: var(--type-body);
	}
</style>

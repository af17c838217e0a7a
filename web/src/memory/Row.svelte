<!-- @component A memory, where it came from, and what can be done with it. A candidate shows all that keeping it would do. -->
<script lang="ts">
	import Pencil from '@lucide/svelte/icons/pencil';
	import Pin from '@lucide/svelte/icons/pin';
	import PinOff from '@lucide/svelte/icons/pin-off';
	import Replace from '@lucide/svelte/icons/replace';
	import Trash from '@lucide/svelte/icons/trash-2';
	import { api, byId, type Api } from '../api/client';
	import { turnPath } from '../frame/route.svelte';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Menu from '../ui/Menu.svelte';
	import Notice from '../ui/Notice.svelte';
	import { toast } from '../ui/toast.svelte';
	import { review } from './review';
	import { authors, kinds, memoryPath, scopeWords, type Memory, type Task } from './words';

	let { memory, projects, ontask }: { memory: Memory; projects?: Api<'Project'>[]; ontask: (task: Task) => void } =
		$props();

	const { id, text, state, source, pinned, expires_at } = $derived(memory);
	const waits = $derived(state === 'candidate');

	const amend = (body: Api<'Amendment'>) => api.PATCH('/api/memories/{id}', { ...byId(id), body });
	const restore = () => amend({ keep: true }).then(() => toast(t('It is in use again.')));
	const edit = () => ontask({ to: 'edit', memory });

	const items = $derived([
		...(state === 'kept'
			? [
					{ label: pinned ? t('Unpin') : t('Pin'), icon: pinned ? PinOff : Pin, run: () => amend({ pinned: !pinned }) },
					{ label: t('Replace by a newer one…'), icon: Replace, run: () => ontask({ to: 'replace', memory }) },
				]
			: []),
		{ label: t('Delete…'), icon: Trash, danger: true, apart: true, run: () => ontask({ to: 'delete', memory }) },
	]);
</script>

{#snippet related(words: string, other: string, said: string)}
	<p class="related soft">{words} <a href={memoryPath(other)}>{said}</a></p>
{/snippet}

<div class={['memory', { waits }]} role="group" aria-label={text}>
	<div class="words">
		<p class="text">{text}</p>
		<p class="facts soft">
			{#if pinned || memory.takes_pin}<Badge tone="accent">{waits ? t('Will be pinned') : t('Pinned')}</Badge>{/if}
			<Badge>{kinds()[memory.kind ?? 'fact']}</Badge>
			{#if waits || memory.scope !== 'owner'}<Badge>{scopeWords(memory.scope, projects)}</Badge>{/if}
			{#if expires_at}<Badge>{t('Until {time}', { time: dateTime(expires_at) })}</Badge>{/if}
			<span>
				{authors()[source.author]} · <time datetime={memory.created_at}>{dateTime(memory.created_at)}</time>
				{#if source.gone}
					· {t('Its source has been deleted')}
				{:else if source.session_id}
					· <a href={turnPath(source.session_id, source.turn)}>{source.title || t('Untitled')}</a>
				{/if}
			</span>
		</p>
		{#if memory.replaces && memory.replaces_text}
			{@render related(waits ? t('Will take the place of:') : t('In place of:'), memory.replaces, memory.replaces_text)}
		{/if}
		{#if memory.superseded_by && memory.superseded_by_text}
			{@render related(t('Superseded by:'), memory.superseded_by, memory.superseded_by_text)}
		{:else if memory.superseded_by}
			<p class="related soft">{t('What superseded it has been deleted.')}</p>
		{/if}
		{#if memory.doubt_words}<Notice tone="warn">{memory.doubt_words}</Notice>{/if}
	</div>
	<div class="actions">
		{#if waits}
			<Button small kind="quiet" onclick={(event) => review(event, { drop: [id] })}>{t('Drop')}</Button>
			<Button small kind="quiet" onclick={edit}>{t('Edit')}</Button>
			<Button small onclick={(event) => review(event, { keep: [id] })}>{t('Keep')}</Button>
		{:else}
			{#if state !== 'kept'}<Button small onclick={({ detail }) => detail < 2 && restore()}>{t('Restore')}</Button>{/if}
			<IconButton small icon={Pencil} label={t('Edit')} onclick={edit} />
			<Menu small label={t('Memory actions')} {items} />
		{/if}
	</div>
</div>

<style>
	.memory {
		display: flex;
		flex-wrap: wrap;
		gap: 8px 12px;
		align-items: start;
		justify-content: end;
		padding: 12px 12px 12px 16px;
	}

	.words {
		display: grid;
		flex: 1 1 12rem;
		grid-template-columns: minmax(0, 1fr);
		gap: 6px;
		overflow-wrap: anywhere;

		.waits & {
			flex-basis: 20rem;
		}
	}

	.text {
		padding-top: 3px;
		white-space: pre-line;
	}

	.facts {
		display: flex;
		flex-wrap: wrap;
		gap: 4px;
		align-items: center;
		font-size: var(--type-caption);

		> span {
			margin-left: 2px;
		}

		> :global([data-tone]) {
			flex: 0 1 auto;
			overflow: hidden;
			text-overflow: ellipsis;
		}
	}

	.related {
		font-size: var(--type-small);
	}

	a {
		color: inherit;

		&:hover {
			color: var(--ink);
		}
	}

	.actions {
		display: flex;
		gap: 2px;
	}
</style>

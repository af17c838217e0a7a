<script lang="ts">
	import Search from '@lucide/svelte/icons/search';
	import X from '@lucide/svelte/icons/x';
	import { api, body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import { bestFor } from '../search/best.svelte';
	import Snippet from '../search/Snippet.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { composing } from '../ui/keys';
	import { modal } from '../ui/modal';
	import { attempt } from '../ui/toast.svelte';
	import { card, chat, commands, matching, messages, projects, type Entry } from './entries';
	import Keys from './Keys.svelte';

	let { onclose }: { onclose: () => void } = $props();
	const id = $props.id();

	let typed = $state('');
	const words = $derived(typed.trim());
	let at = $derived((void words, 0));

	const found = new Query(async () => {
		const q = words;
		const find = (archived: boolean) =>
			body(api.GET('/api/sessions', { params: { query: { q, archived, plain: !q, limit: q ? 8 : 5 } } }));
		const pages = await Promise.all(q ? [find(false), find(true)] : [find(false)]);
		return { q, sessions: pages.flatMap(({ items }) => items) };
	});
	const said = bestFor(() => words);
	const hits = $derived(said.value?.q === words ? said.value.hits : undefined);

	// Nothing moves when chats arrive: the latest ones are waited for, and those that a search finds come last.
	const entries = $derived.by(() => {
		const chats = found.value?.sessions.map(chat) ?? [];
		if (!words) return found.loading && !found.value ? [] : [...chats, ...commands()];
		return [
			...card(words),
			...matching([...commands(), ...projects()], words),
			...(found.value?.q === words ? [...chats, ...messages(hits ?? [], words)] : matching(chats, words)),
		];
	});
	const groups = $derived(Map.groupBy(entries.entries(), ([, entry]) => entry.group));

	let dialog: HTMLDialogElement;

	/** It runs once the focus has gone back, so that it can move it for good. */
	function choose(entry?: Entry) {
		if (!entry) return;
		onclose();
		setTimeout(() => attempt(entry.run));
	}

	function onkeydown(event: KeyboardEvent) {
		if (composing(event)) return;
		const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
		if (step) at = (at + step + entries.length) % entries.length || 0;
		else if (event.key === 'Enter') choose(entries[at]);
		else return;
		event.preventDefault();
		document.getElementById(`${id}-${at}`)?.scrollIntoView({ block: 'nearest' });
	}
</script>

<dialog
	aria-label={t('Command palette')}
	bind:this={dialog}
	{onclose}
	oncancel={onclose}
	onclick={(event) => event.target === dialog && onclose()}
	{@attach modal}
>
	<header>
		<span class="icon"><Search size={16} /></span>
		<input
			role="combobox"
			maxlength="200"
			autocomplete="off"
			aria-label={t('Search chats and commands')}
			placeholder={t('Search chats and commands')}
			aria-controls={id}
			aria-expanded={entries.length > 0}
			aria-activedescendant={entries[at] && `${id}-${at}`}
			bind:value={typed}
			{onkeydown}
		/>
		<IconButton icon={X} label={t('Close')} onclick={onclose} />
	</header>
	{#key words}
		<div {id} class="entries" role="listbox" tabindex="-1" aria-label={t('Results')} hidden={entries.length === 0}>
			{#each groups as [group, members] (group)}
				<div role="group" aria-label={group}>
					<p class="soft" aria-hidden="true">{group}</p>
					{#each members as [index, entry] (index)}
						<!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
						<div
							id="{id}-{index}"
							role="option"
							aria-selected={index === at}
							onpointermove={() => (at = index)}
							onclick={() => choose(entry)}
						>
							<span class="icon">
								{#if entry.icon}<entry.icon size={16} />{/if}
							</span>
							<span class="label truncate">
								{#if entry.hit}<Snippet hit={entry.hit} narrow />{:else}{entry.label}{/if}
							</span>
							{#if entry.note}<small class="soft truncate">{entry.note}</small>{/if}
							{#if entry.keys}<span class="keys"><Keys keys={entry.keys} /></span>{/if}
						</div>
					{/each}
				</div>
			{/each}
		</div>
	{/key}
	{#if entries.length === 0 && !found.loading && (hits || said.error)}
		<Empty
			title={t('Nothing matches')}
			help={found.error ?? said.error ?? t('Try a word from a title, a message, a page or a command.')}
		/>
	{/if}
</dialog>

<style>
	dialog {
		width: min(38rem, 100vw - 24px);
		margin: min(14dvh, 12vw) auto auto;
		overflow: hidden;
	}

	header {
		display: flex;
		align-items: center;
		height: var(--bar);
		padding: 0 8px 0 20px;
		border-bottom: 1px solid var(--line);
	}

	input {
		flex: 1;
		padding-left: 12px;
		border: 0;
		outline: none;
		font-size: var(--type-lead);
	}

	.entries {
		max-height: min(26rem, 60dvh);
		padding: 0 8px 8px;
		overflow-y: auto;
		outline: none;
		scroll-padding: 36px 0 8px;
	}

	p {
		padding: 12px 12px 4px;
		font-size: var(--type-caption);
		font-weight: 500;
	}

	[role='option'] {
		display: flex;
		gap: 12px;
		align-items: center;
		height: calc(var(--control) + 4px);
		padding: 0 12px;
		border-radius: var(--radius);
		cursor: pointer;

		&[aria-selected='true'] {
			background: var(--selected);
		}
	}

	.icon {
		display: flex;
		flex: none;
		width: 16px;
		color: var(--ink-soft);
	}

	.label {
		flex: 1;
	}

	small {
		max-width: 35%;
		font-size: var(--type-caption);
	}

	.keys {
		display: flex;

		@media (hover: none) {
			display: none;
		}
	}
</style>

<!-- @component Narrows the list, by words and by agent. Enter searches the messages for them. -->
<script lang="ts">
	import ListFilter from '@lucide/svelte/icons/list-filter';
	import Search from '@lucide/svelte/icons/search';
	import X from '@lucide/svelte/icons/x';
	import { tick } from 'svelte';
	import { agents } from '../api/shared';
	import { offer } from '../frame/actions.svelte';
	import { sidebar } from '../frame/layout.svelte';
	import { go } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import { searchPath } from '../search/path';
	import Avatar from '../ui/Avatar.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { composing } from '../ui/keys';
	import Menu from '../ui/Menu.svelte';
	import { nameOf } from './agents';
	import { shelf } from './shelf.svelte';

	let input: HTMLInputElement;

	const choice = (id: string, label: string) => ({ label, checked: shelf.agent === id, run: () => (shelf.agent = id) });
	const choices = $derived([
		choice('', t('All agents')),
		...(agents.value ?? []).map((agent) => choice(agent.id, nameOf(agent))),
	]);
	const chosen = $derived(choices.find(({ checked }) => checked)?.label ?? shelf.agent);

	async function focus() {
		sidebar.open = true;
		await tick();
		input.focus();
	}

	function onkeydown(event: KeyboardEvent) {
		if (composing(event)) return;
		if (event.key === 'ArrowDown') input.closest('nav')?.querySelector<HTMLElement>('[data-row], section a')?.focus();
		else if (event.key === 'Enter') go(searchPath(shelf.words.trim(), shelf.agent));
		else if (event.key === 'Escape' && shelf.words) shelf.words = '';
		else return;
		event.preventDefault();
	}

	offer(() => [
		{ label: t('Search chats'), icon: Search, keys: 'mod+shift+f', run: focus },
		{ label: t('Search all messages'), icon: Search, run: () => go('/search') },
	]);
</script>

<div class="search">
	<span class="icon soft"><Search size={16} /></span>
	<input
		type="search"
		maxlength="200"
		aria-label={t('Search chats')}
		placeholder={t('Search chats')}
		bind:this={input}
		bind:value={shelf.words}
		{onkeydown}
	/>
	{#if shelf.words}
		<IconButton small icon={X} label={t('Clear the search')} onclick={() => ((shelf.words = ''), input.focus())} />
	{/if}
	{#if choices.length > 2 || shelf.agent}
		<Menu label={t('Filter by agent')} items={choices}>
			{#snippet trigger(props)}<IconButton small icon={ListFilter} label={t('Filter by agent')} {...props} />{/snippet}
		</Menu>
	{/if}
</div>
{#if shelf.agent}
	<p>
		<Avatar agent={shelf.agent} size={16} />
		<span class="truncate">{t('Chats with {name}', { name: chosen })}</span>
		<IconButton small icon={X} label={t('Show all agents')} onclick={() => ((shelf.agent = ''), input.focus())} />
	</p>
{/if}

<style>
	.search,
	p {
		display: flex;
		align-items: center;
		padding: 0 2px 0 8px;
		border-radius: var(--radius);
	}

	.search {
		margin-top: 8px;
		box-shadow: inset 0 0 0 1px var(--line);

		&:has(input:focus) {
			background: var(--surface-raised);
			box-shadow: inset 0 0 0 2px var(--accent);
		}
	}

	.icon {
		display: flex;
	}

	input {
		flex: 1;
		width: 0;
		border: 0;
		outline: none;
		background: none;

		&::-webkit-search-cancel-button {
			display: none;
		}
	}

	p {
		gap: 10px;
		margin-top: 4px;
		font-size: var(--type-small);
		background: var(--accent-soft);

		span {
			flex: 1;
		}
	}
</style>

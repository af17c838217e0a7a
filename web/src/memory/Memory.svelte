<!-- @component All that is under /memory: the lists, and one memory. -->
<script lang="ts">
	import Download from '@lucide/svelte/icons/download';
	import FileUp from '@lucide/svelte/icons/file-up';
	import MessagesSquare from '@lucide/svelte/icons/messages-square';
	import Plus from '@lucide/svelte/icons/plus';
	import Settings from '@lucide/svelte/icons/settings';
	import { offer } from '../frame/actions.svelte';
	import { go, route } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { t } from '../lang/lang.svelte';
	import { nameTab } from '../notify/tab.svelte';
	import Page from '../settings/Page.svelte';
	import { projectsQuery } from '../settings/queries';
	import Button from '../ui/Button.svelte';
	import { download } from '../ui/download';
	import Menu from '../ui/Menu.svelte';
	import Editing from './Editing.svelte';
	import ImportChats from './ImportChats.svelte';
	import ImportMemories from './ImportMemories.svelte';
	import List from './List.svelte';
	import One from './One.svelte';
	import type { Task } from './words';

	const projects = projectsQuery();
	const id = $derived(route.path.split('/')[2]);
	let task = $state.raw<Task>();
	let importing = $state<'memories' | 'chats'>();

	const ontask = (chosen: Task) => (task = chosen);
	const add = $derived({ label: t('Add a memory'), icon: Plus, run: () => ontask({ to: 'add' }) });
	const transfers = $derived([
		{ label: t('Export the memories'), icon: Download, run: () => download('/api/memories/export', 'memories.md') },
		{ label: t('Import memories…'), icon: FileUp, run: () => (importing = 'memories') },
		{ label: t('Import from ChatGPT…'), icon: MessagesSquare, run: () => (importing = 'chats') },
	]);
	const items = $derived([
		...transfers,
		{ label: t('Settings'), icon: Settings, apart: true, run: () => go('/settings/memory') },
	]);

	nameTab(() => t('Memory'));
	offer(() => [add, ...transfers]);
</script>

<TopBar><h1 class="unseen">{t('Memory')}</h1></TopBar>
<div class="content">
	{#if id}
		{#key id}<One {id} projects={projects.value} {ontask} />{/key}
	{:else}
		<Page title={t('Memory')} help={t('What Keel knows about you, and where it learned it.')}>
			{#snippet actions()}
				<Button kind="primary" icon={add.icon} onclick={add.run}>{add.label}</Button>
				<Menu label={t('Import, export and settings')} {items} />
			{/snippet}
			<List projects={projects.value} {ontask} />
		</Page>
	{/if}
</div>

<Editing bind:task />
{#if importing === 'memories'}<ImportMemories onclose={() => (importing = undefined)} />{/if}
{#if importing === 'chats'}<ImportChats onclose={() => (importing = undefined)} />{/if}

<style>
	.content {
		position: relative;
		flex: 1;
		min-height: 0;
		overflow-y: auto;
		scrollbar-gutter: stable;
	}
</style>

<!-- @component The ways to start work: a chat with the default agent, one with each of the others, or an automation. Memory and the apps come last. -->
<script lang="ts">
	import AlarmClock from '@lucide/svelte/icons/alarm-clock';
	import Blocks from '@lucide/svelte/icons/blocks';
	import BookOpen from '@lucide/svelte/icons/book-open';
	import Ellipsis from '@lucide/svelte/icons/ellipsis';
	import SquarePen from '@lucide/svelte/icons/square-pen';
	import Users from '@lucide/svelte/icons/users';
	import { agents, defaultAgent } from '../api/shared';
	import { apps } from '../apps/apps.svelte';
	import Shelf from '../apps/Shelf.svelte';
	import { go, route } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Avatar from '../ui/Avatar.svelte';
	import Badge from '../ui/Badge.svelte';
	import Menu from '../ui/Menu.svelte';
	import { nameOf, newChatPath } from './agents';

	const rows = 4;
	const others = $derived(agents.value?.filter(({ id }) => id !== defaultAgent) ?? []);
	const shown = $derived(others.length > rows ? others.slice(0, rows - 1) : others);
	const rest = $derived(
		others
			.slice(shown.length)
			.map((agent) => ({ label: nameOf(agent), help: agent.description, run: () => go(newChatPath(agent.id)) })),
	);
	const current = (id: string) => route.path === '/' && (route.query.get('agent') ?? defaultAgent) === id && 'page';
</script>

<a href="/" aria-current={current(defaultAgent)}><span class="icon"><SquarePen size={16} /></span>{t('New chat')}</a>
{#each shown as agent (agent.id)}
	<a
		href={newChatPath(agent.id)}
		title={agent.description}
		aria-label={t('New chat with {name}', { name: nameOf(agent) })}
		aria-current={current(agent.id)}
	>
		<Avatar agent={agent.id} /><span class="truncate">{nameOf(agent)}</span>
	</a>
{/each}
{#if rest.length > 0}
	<Menu label={t('More agents')} items={rest} align="start">
		{#snippet trigger(props)}
			<button {...props} class="soft"><span class="icon"><Ellipsis size={16} /></span>{t('More agents')}</button>
		{/snippet}
	</Menu>
{/if}
{#if others.length > 0}
	<a href="/rooms" aria-current={route.path === '/rooms' && 'page'}>
		<span class="icon"><Users size={16} /></span>{t('Rooms')}
	</a>
{/if}
<a href="/automations" aria-current={route.path.startsWith('/automations') && 'page'}>
	<span class="icon"><AlarmClock size={16} /></span>{t('Automations')}
</a>
<a href="/memory" aria-current={route.path.startsWith('/memory') && 'page'}>
	<span class="icon"><BookOpen size={16} /></span>{t('Memory')}
</a>
<a href="/apps" aria-current={route.path === '/apps' && 'page'}>
	<span class="icon"><Blocks size={16} /></span>{t('Apps')}
	{#if apps.value?.some(({ status }) => status === 'broken')}<Badge tone="bad">{t('Needs you')}</Badge>{/if}
</a>
<Shelf />

<style>
	a,
	button {
		display: flex;
		gap: 8px;
		align-items: center;
		width: 100%;
		height: var(--control);
		padding: 0 6px;
		border-radius: var(--radius);
		outline-offset: -2px;
		text-decoration: none;

		&:hover {
			background: var(--hover);
		}
	}

	a {
		color: inherit;

		&[aria-current='page'] {
			background: var(--selected);
		}
	}

	.icon {
		display: flex;
		padding: 2px;
	}
</style>

import type { Component } from 'svelte';

/** The pages besides the chat, each with every path under its own. A page is loaded when it is first opened. */
export const pages: { path: string; load: () => Promise<{ default: Component }> }[] = [
	{ path: '/apps', load: () => import('../apps/Apps.svelte') },
	{ path: '/automations', load: () => import('../automations/Automations.svelte') },
	{ path: '/cards', load: () => import('../team/CardPage.svelte') },
	{ path: '/memory', load: () => import('../memory/Memory.svelte') },
	{ path: '/projects', load: () => import('../team/Project.svelte') },
	{ path: '/rooms', load: () => import('../rooms/Rooms.svelte') },
	{ path: '/search', load: () => import('../search/Search.svelte') },
	{ path: '/settings', load: () => import('../settings/Settings.svelte') },
];

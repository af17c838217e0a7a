import { all, api } from '../api/client';
import { Query } from '../api/query.svelte';

export const projectsQuery = () =>
	new Query(() => all((query) => api.GET('/api/projects', { params: { query } })), 'settings');

/** The skills that a new chat would find, with an agent and in a directory. */
export const skillsQuery = (where: () => { agent?: string; dir?: string }) =>
	new Query(
		() => all((paging) => api.GET('/api/skills', { params: { query: { ...paging, ...where() } } })),
		'settings',
	);

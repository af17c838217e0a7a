import { all, api, body, byId } from '../api/client';
import { Query } from '../api/query.svelte';

export const listCards = (id: string) =>
	all((query) => api.GET('/api/projects/{id}/cards', { params: { path: { id }, query: { ...query, brief: true } } }));

// These two read the handbooks, which any turn in the project may write.

export const teamOf = (project: string) =>
	new Query(() => body(api.GET('/api/projects/{id}/team', byId(project))), 'teams', 'sessions');

export const handbooksOf = (project: string) =>
	new Query(() => body(api.GET('/api/projects/{id}/handbooks', byId(project))), 'teams', 'sessions');

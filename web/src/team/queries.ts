import { all, api, body, byId } from '../api/client';
import { Query } from '../api/query.svelte';

export async function listCards(id: string) {
	const cards = await all((query) =>
		api.GET('/api/projects/{id}/cards', { params: { path: { id }, query: { ...query, brief: true } } }),
	);
	// A card comes twice if the board has changed between two pages. That change also has it read again.
	return [...new Map(cards.map((card) => [card.number, card])).values()];
}

// These two read the handbooks, which any turn in the project may write.

export const teamOf = (project: string) =>
	new Query(() => body(api.GET('/api/projects/{id}/team', byId(project))), 'teams', 'sessions');

export const handbooksOf = (project: string) =>
	new Query(() => body(api.GET('/api/projects/{id}/handbooks', byId(project))), 'teams', 'sessions');

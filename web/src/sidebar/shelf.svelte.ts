import { sidebar } from '../frame/layout.svelte';

export type Place = 'chats' | 'archive' | 'trash';

/** What the sidebar lists. */
export const shelf = $state({ place: 'chats' as Place, agent: '', words: '' });

export function visit(place: Place) {
	shelf.place = place;
	sidebar.open = true;
}

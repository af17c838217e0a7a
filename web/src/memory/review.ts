import { api, type Api } from '../api/client';

/**
 * Settles candidates for a click. They then leave the list and others take their place under the pointer, so the second
 * half of a double click does nothing, and the focus moves to what stays.
 */
export async function review({ detail, target }: MouseEvent, verdicts: Api<'Review'>) {
	if (detail > 1) return;
	const list = (target as Element).closest<HTMLElement>('[tabindex="-1"]');
	await api.POST('/api/memories/review', { body: verdicts });
	list?.focus({ preventScroll: true });
}

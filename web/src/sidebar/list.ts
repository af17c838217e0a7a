import { api, body, type Api } from '../api/client';
import { locale, t } from '../lang/lang.svelte';
import type { paths } from '../api/schema';
import { shelf, type Place } from './shelf.svelte';

export type Session = Api<'Session'>;
type Filter = NonNullable<paths['/api/sessions']['get']['parameters']['query']>;

/** The most that the API lists, or changes, at a time. */
export const batch = 200;

export const titleOf = (session: Session) => session.title || t('Untitled');

async function first(count: number, filter: Filter) {
	const sessions: Session[] = [];
	let cursor = '';
	do {
		const query = { ...filter, cursor, limit: Math.min(batch, count - sessions.length) };
		const page = await body(api.GET('/api/sessions', { params: { query } }));
		sessions.push(...page.items);
		cursor = page.next;
	} while (cursor && sessions.length < count);
	return { sessions, more: cursor !== '' };
}

/** Fetches the top of the list afresh, since any session may have moved in it. */
export async function list(place: Place, count: number) {
	const filter = { agent: shelf.agent, q: shelf.words.trim() };
	if (place !== 'chats') return first(count, { ...filter, archived: place === 'archive', trashed: place === 'trash' });
	// Leaders and workers are in the tree of projects, which a search hides.
	const plain = !filter.agent && !filter.q;
	const [pinned, rest] = await Promise.all([
		first(Infinity, { ...filter, plain, pinned: 'true' }),
		first(count, { ...filter, plain, pinned: 'false' }),
	]);
	// One that was pinned between the two answers is in both.
	const unique = new Map([...pinned.sessions, ...rest.sessions].map((session) => [session.id, session]));
	return { sessions: [...unique.values()], more: rest.more };
}

export function groupOf(session: Session, now: number) {
	const midnight = (daysAgo: number) => {
		const today = new Date(now);
		return new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo);
	};
	const active = new Date(session.active_at);
	if (session.pinned) return t('Pinned');
	return active >= midnight(0) ? t('Today') : active >= midnight(1) ? t('Yesterday') : t('Earlier');
}

export function timeLeft(deleteAt: string, now: number) {
	const days = Math.max(0, Math.round((Date.parse(deleteAt) - now) / 86_400_000));
	return t('{time} left', { time: days.toLocaleString(locale(), { style: 'unit', unit: 'day', unitDisplay: 'long' }) });
}

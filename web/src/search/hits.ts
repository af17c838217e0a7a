import { api, body, type Api } from '../api/client';
import type { paths } from '../api/schema';
import { turnPath } from '../frame/route.svelte';

export type Hit = Api<'Hit'>;
export type Question = paths['/api/search']['get']['parameters']['query'];

export const find = (query: Question) => body(api.GET('/api/search', { params: { query } }));

export const keyOf = ({ session_id, seq }: Hit) => `${session_id}.${seq}`;
export const hitPath = ({ session_id, turn }: Hit) => turnPath(session_id, turn);

/** A snippet in pieces, each with whether it matches. The server counts as JavaScript does. */
export function piecesOf({ snippet, highlights }: Hit) {
	const cuts = [0, ...highlights.flatMap(({ start, end }) => [start, end])];
	return cuts.map((cut, index) => ({ text: snippet.slice(cut, cuts[index + 1]), matches: index % 2 === 1 }));
}

/** For a narrow place, drops all but the last few characters before the first match. */
export function fromMatch(pieces: ReturnType<typeof piecesOf>, most = 12) {
	const [lead, ...rest] = pieces;
	const characters = [...(lead?.text ?? '')];
	if (rest.length === 0 || characters.length <= most) return pieces;
	return [
		{
			text: `…${characters
				.slice(-most)
				.join('')
				.replace(/^\w*\s/, '')}`,
			matches: false,
		},
		...rest,
	];
}

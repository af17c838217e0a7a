import { reply, type App, type Request } from 'keel';
import * as meetings from './meetings';
import type { Summary } from './types';
import { wake, work } from './work';

const charactersAtOnce = 10_000;

const idOf = (request: Request) => Number(request.params.id);
const told = ({ id, title, started_at, status }: Summary) => ({
	id,
	title,
	started: new Date(started_at).toISOString(),
	status,
});

export default {
	tools: {
		list(filter: { containing?: string; offset?: number }) {
			const listing = meetings.list(filter);
			return { ...listing, meetings: listing.meetings.map(told) };
		},
		read({ id, offset = 0 }: { id: number; offset?: number }) {
			const meeting = meetings.get(id);
			const [words, end] = [meetings.transcript(meeting), offset + charactersAtOnce];
			return {
				...told(meeting),
				...(meeting.removed_at && { removed: true }),
				...(meeting.error && { error: meeting.error }),
				...(!offset && { minutes: meeting.minutes }),
				transcript: words.slice(offset, end),
				...(end < words.length && { next_offset: end }),
			};
		},
	},
	routes: {
		'GET /meetings': ({ query }) => ({
			...meetings.list({
				containing: query.containing,
				removed: query.removed === 'true',
				limit: Number(query.limit) || 50,
			}),
			anyRemoved: meetings.list({ removed: true, limit: 0 }).total > 0,
		}),
		'POST /meetings': () => ({ id: meetings.create() }),
		'GET /meetings/{id}': (request) => meetings.get(idOf(request)),
		'PATCH /meetings/{id}'(request) {
			const { title, removed } = request.json<{ title?: string; removed?: boolean }>();
			if (title !== undefined) meetings.rename(idOf(request), title);
			if (removed !== undefined) meetings.remove(idOf(request), removed);
			return wake();
		},
		'DELETE /meetings/{id}': (request) => meetings.erase(idOf(request)),
		/** Where `record` sends. The answer comes once the audio is on disk and the job is booked. */
		'POST /meetings/{id}/takes/{take}'({ params, query, type, body }) {
			const [take, position, start] = [Number(params.take), Number(query.index), Number(query.start)];
			meetings.addSegment(Number(params.id), { take, position, start, type, audio: body });
			return wake();
		},
		'POST /meetings/{id}/finish'(request) {
			meetings.finish(idOf(request));
			return wake();
		},
		'POST /meetings/{id}/retry'(request) {
			meetings.retry(idOf(request), request.query.skip === 'true');
			return wake();
		},
		/** Makes a finished meeting of one whole recording. */
		async 'POST /recordings'({ query, type, body }) {
			const id = meetings.create(query.title);
			meetings.addSegment(id, { take: Date.now(), position: 0, start: 0, type, audio: body });
			meetings.finish(id);
			await wake();
			return { id };
		},
		'GET /segments/{id}'(request) {
			const { audio, type } = meetings.audio(idOf(request));
			return reply(audio, { type });
		},
	},
	jobs: { work },
} satisfies App;

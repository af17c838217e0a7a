import { card, Refusal, type App } from 'keel';
import { merge } from './merge';
import { add, erase, get, pin, remove, t, write } from './notes';
import { search } from './search';
import { heading, type Content, type Note } from './types';

const charactersAtOnce = 10_000;

export default {
	tools: {
		add: ({ title = '', text }: { title?: string; text: string }) =>
			announce(add({ title, text }), t('Saved to Notes', '已存为笔记')),
		search,
		read({ id, offset = 0 }: { id: number; offset?: number }) {
			const { title, text, removed_at } = get(id);
			const end = offset + charactersAtOnce;
			return {
				id,
				title,
				text: text.slice(offset, end),
				...(end < text.length && { next_offset: end }),
				...(removed_at && { removed: true }),
			};
		},
		append({ id, text }: { id: number; text: string }) {
			const note = kept(id);
			const gap = note.text && !note.text.endsWith('\n') ? '\n' : '';
			return announce(
				write(id, { title: note.title, text: note.text + gap + text }),
				t('Added to the note', '已追加到笔记'),
			);
		},
		// It replaces a passage and never the whole, so it cannot undo what the user has typed since the note was read.
		update(args: { id: number; title?: string; pinned?: boolean; old?: string; new?: string }) {
			const { id, title, text } = kept(args.id);
			if (args.pinned !== undefined) pin(id, args.pinned);
			const content = { title: args.title ?? title, text: replaced(text, args.old, args.new) };
			return announce(write(id, content), t('Note updated', '笔记已更新'));
		},
		remove: ({ id, undo = false }: { id: number; undo?: boolean }) => ({ id, removed: !!remove(id, undo).removed_at }),
	},
	routes: {
		'GET /notes': ({ query }) => ({
			...search({ query: query.query, removed: query.removed === 'true', limit: Number(query.limit) || 50 }),
			anyRemoved: search({ removed: true, limit: 0 }).total > 0,
		}),
		'POST /notes'(request) {
			const { title = '', text = '', session } = request.json<Partial<Content> & { session?: string }>();
			return add({ title, text }, session);
		},
		'GET /notes/{id}': ({ params }) => get(Number(params.id)),
		/** Takes an edit with what it started from, so that whatever else has changed since then stays. */
		'PUT /notes/{id}'(request) {
			const { base, edit } = request.json<{ base: Content; edit: Content }>();
			const { id, title, text } = get(Number(request.params.id));
			return write(id, { title: merge(base.title, edit.title, title), text: merge(base.text, edit.text, text) });
		},
		'DELETE /notes/{id}': ({ params }) => erase(Number(params.id)),
	},
} satisfies App;

function announce(note: Note, text: string) {
	const title = heading(note) || t('Untitled', '无标题');
	card({ title, text, at: String(note.id) });
	return { id: note.id, title };
}

function kept(id: number) {
	const note = get(id);
	if (note.removed_at)
		throw new Refusal(t(`Note ${id} is deleted. Bring it back first.`, `笔记 ${id} 已删除，请先恢复。`), 409);
	return note;
}

function replaced(text: string, old?: string, replacement?: string) {
	if (old === undefined && replacement === undefined) return text;
	if (old === undefined || replacement === undefined) throw new Refusal('Give both old and new.');
	const pieces = text.split(old);
	if (pieces.length !== 2)
		throw new Refusal(
			`old is in the note ${pieces.length - 1} times, and must be there once. Read the note again.`,
			409,
		);
	return pieces.join(replacement);
}

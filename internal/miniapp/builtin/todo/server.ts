import { card, type App } from 'keel';
import { add, complete, edit, find, list, remove, t } from './tasks';
import type { State } from './types';

export default {
	tools: {
		add({ text, due }: { text: string; due?: string }) {
			const task = add(text, due);
			const when = task.due ? t(`Due ${task.due}`, `${task.due} 到期`) : t('Added to Todo', '已加入待办');
			card({ title: task.text, text: when, at: String(task.id) });
			return task;
		},
		list: ({ state = 'open', ...filter }: { state?: State }) => list(state, filter),
		complete: ({ id, done = true }: { id: number; done?: boolean }) => complete(id, done),
		edit: ({ id, text, due }: { id: number; text?: string; due?: string }) => edit(id, text, due),
		remove: ({ id, undo = false }: { id: number; undo?: boolean }) => remove(id, undo),
	},
	routes: {
		/**
		 * The first tasks of each state, as many as the page has room for: ?open=50&done=10&removed=10. The task that
		 * ?also= names leads its list if it would be left out.
		 */
		'GET /tasks'({ query }) {
			const also = find(Number(query.also) || 0);
			function first(state: State) {
				const listing = list(state, { containing: query.containing, limit: Number(query[state]) || 50 });
				if (also?.state === state && !listing.tasks.some(({ id }) => id === also.id)) listing.tasks.unshift(also);
				return listing;
			}
			return { open: first('open'), done: first('done'), removed: first('removed') };
		},
	},
} satisfies App;

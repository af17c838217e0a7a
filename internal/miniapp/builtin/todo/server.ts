import { card, type App } from 'keel';
import { add, complete, edit, list, remove, t } from './tasks';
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
		/** The first tasks of each state, as many as the page has room for: ?open=50&done=10&removed=10. */
		'GET /tasks'({ query }) {
			const first = (state: State) => list(state, { limit: Number(query[state]) || 50 });
			return { open: first('open'), done: first('done'), removed: first('removed') };
		},
	},
} satisfies App;

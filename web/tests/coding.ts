import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Keel } from './keel';
import { call } from './model';

/** Registers a repository whose leader has had two subagents change the same line, each in a worktree. */
export async function twoWorktrees(keel: Keel) {
	const path = join(keel.root, 'menu');
	mkdirSync(path, { recursive: true });
	writeFileSync(join(path, 'menu.txt'), 'Soup\nBread\n');
	execFileSync('git', ['init', '-q', path]);
	const project = await keel.api('POST /api/projects', { path });
	const tasks = ['Name the soup', 'Price the soup'].map((task) => ({ task }));
	keel.model.on('Improve the menu', call('subagent', { tasks, worktree: true }), { text: 'Both wait to be merged.' });
	keel.model.on('Name the soup', call('edit', { path: 'menu.txt', old: 'Soup', new: 'Leek <b>soup</b>' }), {
		text: 'Named.',
	});
	keel.model.on('Price the soup', call('edit', { path: 'menu.txt', old: 'Soup', new: 'Soup, 4.50' }), {
		text: 'Priced.',
	});
	await keel.ask(project.leader_session_id, 'Improve the menu');
	return { ...project, path };
}

import type { Page } from '@playwright/test';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Keel } from './keel';
import type { Step } from './model';

export interface Project {
	id: string;
	path: string;
	leader_session_id: string;
}

export function addProject(keel: Keel, name: string): Promise<Project> {
	const path = join(keel.root, name);
	mkdirSync(path, { recursive: true });
	return keel.api('POST /api/projects', { path });
}

export async function addCards(keel: Keel, { id }: Project, ...titles: string[]) {
	for (const title of titles) await keel.api(`POST /api/projects/${id}/cards`, { title });
}

/** One reply that calls a tool several times. */
export const each = (name: string, all: object[]): Step => ({ calls: all.map((args) => ({ name, args })) });

/** Has the leader add workers, and returns their sessions by name. */
export async function hire(keel: Keel, project: Project, ...workers: object[]): Promise<Record<string, string>> {
	keel.model.on('Staff the project', each('spawn_worker', workers), { text: 'They are on the team.' });
	await keel.ask(project.leader_session_id, 'Staff the project');
	const team: { workers: { name: string; session_id: string }[] } = await keel.api(
		`GET /api/projects/${project.id}/team`,
	);
	return Object.fromEntries(team.workers.map(({ name, session_id }) => [name, session_id]));
}

export const tree = (page: Page) => page.getByRole('list', { name: 'Projects', exact: true });
export const column = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const titlesIn = (page: Page, name: string) => column(page, name).locator('a.title');
export const tile = (page: Page, number: number) => page.locator(`section [data-card="${number}"]`);
export const light = (within: Pick<Page, 'getByRole'>, name: string) => within.getByRole('img', { name, exact: true });
export const report = (page: Page, worker: string) =>
	page.getByRole('group', { name: `Report from ${worker}`, exact: true });

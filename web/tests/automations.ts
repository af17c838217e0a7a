import type { Page } from '@playwright/test';
import { expect, type Keel } from './keel';

export const record = (within: Pick<Page, 'getByRole'>, name: string | RegExp) =>
	within.getByRole('group', { name, exact: true });

/** Makes an automation, which fires only by hand unless it is given a timetable. */
export async function automate(keel: Keel, recipe: object): Promise<string> {
	const timed = ['at', 'every', 'cron', 'webhook'].some((key) => key in recipe);
	return (await keel.api('POST /api/automations', timed ? recipe : { ...recipe, every: '1000w' })).id;
}

/** Runs an automation now, and returns its execution once that has a status. */
export async function fire(keel: Keel, id: string, status = 'completed') {
	const route = `GET /api/executions/${(await keel.api(`POST /api/automations/${id}/run`)).id}`;
	await expect.poll(async () => (await keel.api(route)).status).toBe(status);
	return keel.api(route);
}

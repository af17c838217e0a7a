import { expect, type Keel } from './keel';
import { call } from './model';

interface Step {
	title: string;
	instructions: string;
	check?: string;
}

/** Has the agent draft a plan in a conversation of its own, and returns the plan's id. */
export async function draft(keel: Keel, title: string, steps: Step[], more = {}): Promise<string> {
	const session = await keel.session({ title });
	keel.model.on(`Please plan: ${title}`, call('draft_plan', { title, goal: '', steps, ...more }), { text: 'Drafted.' });
	await keel.ask(session, `Please plan: ${title}`);
	return (await keel.api(`GET /api/plans?session_id=${session}`)).items[0].id;
}

/** Approves a draft, and waits until it has a status. */
export async function runUntil(keel: Keel, id: string, status: string) {
	await keel.api(`POST /api/plans/${id}/approve`, { version: 1 });
	await expect.poll(async () => (await keel.api(`GET /api/plans/${id}`)).status).toBe(status);
}

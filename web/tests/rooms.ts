import type { Page } from '@playwright/test';
import type { Keel } from './keel';
import type { Asked } from './model';

export const speaker = ({ system }: Asked) => /You are "([^"]+)", in a room/.exec(system)?.[1];

export const bubble = (within: Pick<Page, 'getByRole'>, name: string) =>
	within.getByRole('group', { name: `Answer from ${name}`, exact: true });

export async function addAgents(keel: Keel) {
	await keel.api('POST /api/agents', { id: 'writer', name: 'Writer', avatar: '✍️', description: 'Drafts and edits' });
	await keel.api('POST /api/agents', { id: 'coder', name: 'Coder', description: 'Knows the code' });
	await keel.api('POST /api/agents', { id: 'critic', name: 'Critic', description: 'Finds the weak spot' });
}

export async function addRoom(keel: Keel, title: string): Promise<string> {
	await addAgents(keel);
	return (await keel.api('POST /api/rooms', { title, members: ['writer', 'coder', 'critic'] })).id;
}

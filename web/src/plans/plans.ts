import { api, body, byId, type Api } from '../api/client';
import { t } from '../lang/lang.svelte';
import type { Tone } from '../ui/types';

export type Plan = Api<'Plan'>;
export type Attempt = Api<'StepAttempt'>;
export type Action = Exclude<Plan['actions'][number], 'edit'>;

export const boardPath = '/automations/plans';
export const planPath = (id: string) => `${boardPath}/${id}`;

export const act = (id: string, action: Action, particulars: Api<'Particulars'> = {}) =>
	body(api.POST(`/api/plans/{id}/${action}`, { ...byId(id), body: particulars }));

interface Mark {
	label: string;
	tone: Tone;
}

export function markOf({ status }: Plan): Mark {
	const marks: Record<Plan['status'], Mark> = {
		draft: { label: t('Draft'), tone: 'plain' },
		queued: { label: t('Queued'), tone: 'plain' },
		running: { label: t('Running'), tone: 'accent' },
		waiting: { label: t('Needs you'), tone: 'warn' },
		needs_you: { label: t('Needs you'), tone: 'warn' },
		paused: { label: t('Paused'), tone: 'plain' },
		completed: { label: t('Done'), tone: 'good' },
		cancelled: { label: t('Cancelled'), tone: 'plain' },
		discarded: { label: t('Discarded'), tone: 'plain' },
	};
	return marks[status];
}

export function verdictOf({ state, ruling }: Attempt): Mark {
	if (ruling === 'accepted') return { label: t('Accepted by you'), tone: 'good' };
	const marks: Record<Attempt['state'], Mark> = {
		working: { label: t('Begun'), tone: 'accent' },
		stopped: { label: t('Stopped'), tone: 'plain' },
		unchecked: { label: t('Not checked yet'), tone: 'plain' },
		checking: { label: t('Being checked'), tone: 'accent' },
		passed: { label: t('Check passed'), tone: 'good' },
		failed: { label: t('Check failed'), tone: 'bad' },
		reported: { label: t('Not checked'), tone: 'warn' },
		uncertain: { label: t('Outcome unknown'), tone: 'warn' },
		broken: { label: t('Could not be run'), tone: 'bad' },
	};
	return marks[state];
}

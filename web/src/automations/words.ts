import type { Api } from '../api/client';
import { t } from '../lang/lang.svelte';
import type { Tone } from '../ui/types';

export type Automation = Api<'Automation'>;
export type Execution = Api<'Execution'>;

export interface Standing {
	label: string;
	tone: Tone;
}

export const automationPath = (id: string) => `/automations/${id}`;

/** One that simply waits for its time needs no word. */
export const stateOf = ({ state }: Automation): Standing | undefined =>
	(
		({
			scheduled: undefined,
			listening: undefined,
			running: { label: t('Running'), tone: 'accent' },
			paused: { label: t('Paused'), tone: 'plain' },
			failing: { label: t('Failing'), tone: 'bad' },
			over: { label: t('Ended'), tone: 'plain' },
		}) as const
	)[state];

export const statusOf = ({ status }: Pick<Execution, 'status'>): Standing =>
	(
		({
			queued: { label: t('Queued'), tone: 'plain' },
			running: { label: t('Running'), tone: 'accent' },
			retrying: { label: t('Will try again'), tone: 'warn' },
			delivering: { label: t('Still to send'), tone: 'plain' },
			completed: { label: t('Completed'), tone: 'good' },
			undelivered: { label: t('Not delivered'), tone: 'bad' },
			failed: { label: t('Failed'), tone: 'bad' },
			skipped: { label: t('Skipped'), tone: 'plain' },
			missed: { label: t('Missed'), tone: 'warn' },
			stopped: { label: t('Stopped'), tone: 'plain' },
		}) as const
	)[status];

export const nextOf = ({ next_words }: Automation) => next_words && t('Next: {time}', { time: next_words });

export const line = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ');

/** Where results go. An address that no chat in the list has is shown as it is written. */
export function destinationOf(address = 'web', chats: Api<'Destination'>[] = []) {
	if (address === 'web') return t('Home, in this app');
	if (address.startsWith('session:')) return t('The chat that it came from');
	const chat = chats.find((each) => each.address === address);
	if (!chat) return address;
	return chat.kind === 'owner'
		? t('You, on {account}', { account: chat.account })
		: line(address, chat.kind === 'group' && t('Group chat'));
}

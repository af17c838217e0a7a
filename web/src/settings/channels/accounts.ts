import { all, api, type Api } from '../../api/client';
import { dateTime } from '../../lang/format';
import { t } from '../../lang/lang.svelte';
import type { Tone } from '../../ui/types';

export type Account = Api<'Account'>;
export type Guide = Api<'Guide'>;

export const listAccounts = () => all((query) => api.GET('/api/channels', { params: { query } }));
export const listGuides = () => all((query) => api.GET('/api/platforms', { params: { query } }));

export const stateOf = ({ state }: Account): { label: string; tone: Tone } =>
	(
		({
			off: { label: t('Switched off'), tone: 'plain' },
			stopped: { label: t('Not started'), tone: 'plain' },
			misconfigured: { label: t('Not working'), tone: 'bad' },
			needs_login: { label: t('Needs sign-in'), tone: 'warn' },
			connecting: { label: t('Connecting'), tone: 'accent' },
			online: { label: t('Online'), tone: 'good' },
			retrying: { label: t('Reconnecting'), tone: 'warn' },
		}) as const
	)[state];

/** The error of an account that is online is past. */
export const problemOf = ({ state, error }: Account) => (state === 'online' ? undefined : error);

export const heardOf = ({ heard_at }: Account) => heard_at && t('Last heard {time}', { time: dateTime(heard_at) });

/** The settings that a platform may ask for. */
export const keysOf = (guide?: Guide) => {
	const keys = [
		{ key: 'token', label: t('Bot token'), secret: true },
		{ key: 'app_token', label: t('App token'), secret: true },
		{ key: 'app_id', label: t('App ID'), secret: false },
		{ key: 'app_secret', label: t('App secret'), secret: true },
	] as const;
	return keys.filter(({ key }) => guide?.keys.includes(key));
};

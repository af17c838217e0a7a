import { all, api, type Api } from '../../api/client';
import { t } from '../../lang/lang.svelte';
import type { Tone } from '../../ui/types';

export type Server = Api<'ServerStatus'>;

export const listServers = () => all((query) => api.GET('/api/mcp/servers', { params: { query } }));

export const stateOf = ({ state }: Server): { label: string; tone: Tone } =>
	(
		({
			disabled: { label: t('Switched off'), tone: 'plain' },
			stopped: { label: t('Starts when needed'), tone: 'plain' },
			starting: { label: t('Starting'), tone: 'accent' },
			ready: { label: t('Ready'), tone: 'good' },
			needs_sign_in: { label: t('Needs sign-in'), tone: 'warn' },
			failed: { label: t('Not working'), tone: 'bad' },
		}) as const
	)[state];

const quoted = /"([^"]*)"|'([^']*)'/g;

/** Splits a command line at spaces outside quotes. No shell runs it, so nothing else is special. */
export function splitCommand(line: string) {
	if (/["']/.test(line.replace(quoted, ''))) throw new Error(t('A quotation mark is not closed.'));
	return line.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g)?.map((word) => word.replace(quoted, '$1$2'));
}

export const joinCommand = (words: string[]) =>
	words.map((word) => (/^[^\s"']+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(' ');

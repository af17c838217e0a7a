// How a meeting is put into words, on the page and in Markdown.
import { appearance, t } from 'keel/page';
import type { Meeting, Status, Summary } from '../types';

export const name = ({ title }: Summary) => title || t('Untitled meeting', '未命名会议');

export const date = (at: number) =>
	new Date(at).toLocaleString(appearance().language, { dateStyle: 'medium', timeStyle: 'short' });

export const time = (at: number) =>
	new Date(at).toLocaleTimeString(appearance().language, { timeStyle: 'short', hourCycle: 'h23' });

export const elapsed = (since: number) =>
	new Date(Math.max(0, Date.now() - since)).toISOString().slice(11, 19).replace(/^00:/, '');

export const status = (status: Status | 'recording') =>
	({
		recording: t('Recording', '录音中'),
		unfinished: t('Not finished', '未结束'),
		transcribing: t('Transcribing', '转写中'),
		writing: t('Writing minutes', '正在写纪要'),
		failed: t('Needs attention', '需要处理'),
		done: '',
	})[status];

export const minutes = (meeting: Meeting) =>
	[`# ${name(meeting)}`, date(meeting.started_at), meeting.minutes].filter(Boolean).join('\n\n');

export function everything(meeting: Meeting) {
	const lines = meeting.segments
		.filter(({ text }) => text !== '')
		.map(({ at, text }) => `**${time(at)}** ${text ?? t('[not transcribed]', '[未转写]')}`);
	return `${[minutes(meeting), `## ${t('Transcript', '转写')}`, ...lines].join('\n\n')}\n`;
}

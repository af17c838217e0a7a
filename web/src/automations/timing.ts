import type { Api } from '../api/client';

export type When = Api<'When'>;
export type Repeat = 'once' | 'every' | 'daily' | 'weekdays' | 'weekly' | 'monthly' | 'cron' | 'webhook';

const seconds = { w: 604_800, d: 86_400, h: 3600, m: 60, s: 1 };
type Unit = keyof typeof seconds;

/** A timetable as the form has it. Only some fields count, and the others keep what was typed. */
export interface Timing {
	repeat: Repeat;
	/** As a datetime-local input has it. */
	at: string;
	count: number;
	unit: Unit;
	time: string;
	/** Sunday is 0. */
	weekdays: number[];
	day: number;
	cron: string;
	timezone: string;
}

export const browserZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

function fresh(): Timing {
	const soon = new Date(Date.now() + (60 - new Date().getTimezoneOffset()) * 60_000).toISOString().slice(0, 16);
	const unused = { count: 1, unit: 'h' as const, weekdays: [1], day: 1, cron: '0 9 * * 1-5' };
	return { repeat: 'daily', time: '09:00', timezone: browserZone(), at: soon, ...unused };
}

function interval(every: string): Partial<Timing> {
	const parts = [...every.toLowerCase().matchAll(/([\d.]+)\s*([wdhms])/g)];
	const length = parts.reduce((sum, [, count, unit]) => sum + Number(count) * seconds[unit as Unit], 0);
	const unit = (Object.keys(seconds) as Unit[]).find((each) => length % seconds[each] === 0) ?? 's';
	return { repeat: 'every', unit, count: length / seconds[unit] };
}

/** Finds the preset that would have written a cron line, if any would. */
function preset(cron: string): Partial<Timing> {
	const [, minute = '', hour = '', day, weekdays = ''] =
		/^(\d+) (\d+) (\*|\d+) \* (\*|1-5|[0-6](?:,[0-6])*)$/.exec(cron) ?? [];
	const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
	if (!day || (day !== '*' && weekdays !== '*')) return { repeat: 'cron' };
	if (day !== '*') return { repeat: 'monthly', time, day: Number(day) };
	if (weekdays === '*') return { repeat: 'daily', time };
	if (weekdays === '1-5') return { repeat: 'weekdays', time };
	return { repeat: 'weekly', time, weekdays: weekdays.split(',').map(Number) };
}

export function timingOf(when?: When): Timing {
	if (!when) return fresh();
	const { at, every, cron, timezone = '' } = when;
	if (at) return { ...fresh(), timezone, repeat: 'once', at: at.slice(0, 16) };
	if (every) return { ...fresh(), timezone, ...interval(every) };
	return cron ? { ...fresh(), timezone, cron, ...preset(cron) } : { ...fresh(), repeat: 'webhook' };
}

export function cronOf({ repeat, time, weekdays, day, cron }: Timing) {
	const [hour, minute] = time.split(':').map(Number);
	const days: Partial<Record<Repeat, string>> = {
		daily: '* * *',
		weekdays: '* * 1-5',
		weekly: `* * ${weekdays.toSorted().join()}`,
		monthly: `${day} * *`,
	};
	return days[repeat] ? `${minute} ${hour} ${days[repeat]}` : cron;
}

export function whenOf(timing: Timing): When {
	const { repeat, at, count, unit } = timing;
	const timezone = timing.timezone.trim();
	if (repeat === 'webhook') return {};
	if (repeat === 'once') return { at: at.replace('T', ' '), timezone };
	return repeat === 'every' ? { every: `${count}${unit}`, timezone } : { cron: cronOf(timing), timezone };
}

/** Whether no field that counts is blank, so that there is something for the server to judge. */
export function isFilled({ repeat, at, count, time, weekdays, day, cron }: Timing) {
	const needed = {
		once: at,
		every: count,
		daily: time,
		weekdays: time,
		weekly: time && weekdays.length,
		monthly: time && day,
		cron: cron.trim(),
		webhook: true,
	};
	return !!needed[repeat];
}

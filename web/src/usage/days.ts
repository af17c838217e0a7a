import type { Api } from '../api/client';
import { dayOf } from '../lang/days';
import { locale } from '../lang/lang.svelte';

const dayLength = 86_400_000;

/** Days are written as 2026-12-31, and counted in UTC, where none is longer than another. */
const plus = (day: string, days: number) => new Date(Date.parse(day) + days * dayLength).toISOString().slice(0, 10);

const today = () => dayOf(Date.now());

export const firstOfLast = (days: number) => plus(today(), 1 - days);

export const dayName = (day: string) =>
	new Date(day).toLocaleDateString(locale(), { month: 'short', day: 'numeric', timeZone: 'UTC' });

export type Row = Api<'Row'>;

export const nothing: Row = { requests: 0, cost: 0, usage: {} };

/** A row for every day up to today, or to the last with usage if the server's time zone is ahead. */
export function everyDay(from: string, rows: Row[]) {
	const byDay = new Map(rows.map((row) => [row.day, row]));
	const days = [];
	for (let day = from; day <= today() || day <= (rows[0]?.day ?? ''); day = plus(day, 1)) {
		days.push({ ...(byDay.get(day) ?? nothing), day });
	}
	return days;
}

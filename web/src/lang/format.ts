import { locale, t } from './lang.svelte';

const number = (value: number, options?: Intl.NumberFormatOptions) => value.toLocaleString(locale(), options);

const unit = (value: number, unit: string, maximumFractionDigits = 0) =>
	number(value, { style: 'unit', unit, unitDisplay: 'narrow', maximumFractionDigits });

/** 12,345 */
export const exact = (value: number) => number(value);

/** 12.3K */
export const compact = (value: number) => number(value, { notation: 'compact', maximumFractionDigits: 1 });

export const percent = (share: number) => number(share, { style: 'percent' });

/** Amounts under a dime keep two significant digits. */
export const dollars = (amount: number) =>
	number(amount, {
		style: 'currency',
		currency: 'USD',
		currencyDisplay: 'narrowSymbol',
		...(amount > 0 && amount < 0.1 && { maximumSignificantDigits: 2 }),
	});

export function bytes(size: number) {
	const power = Math.min(3, Math.floor(Math.log2(Math.max(size, 1)) / 10));
	return `${number(size / 1024 ** power, { maximumFractionDigits: 1 })} ${['B', 'KB', 'MB', 'GB'][power]}`;
}

export function duration(ms: number) {
	if (ms < 1000) return unit(ms, 'millisecond');
	if (ms < 59_950) return unit(ms / 1000, 'second', ms < 10_000 ? 1 : 0);
	const seconds = Math.round(ms / 1000);
	if (seconds < 3600) return `${unit(Math.floor(seconds / 60), 'minute')} ${unit(seconds % 60, 'second')}`;
	return `${unit(Math.floor(seconds / 3600), 'hour')} ${unit(Math.floor(seconds / 60) % 60, 'minute')}`;
}

export const dateTime = (at: string) =>
	new Date(at).toLocaleString(locale(), { dateStyle: 'medium', timeStyle: 'short' });

/** What went wrong, as a sentence. */
export const reason = (error: unknown) => (error instanceof Error ? error.message : t('That did not work.'));

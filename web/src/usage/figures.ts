import { compact, dollars, exact, percent } from '../lang/format';
import { t } from '../lang/lang.svelte';
import type { Row } from './days';

export const tokens = ({ usage }: Row) => (usage.input ?? 0) + (usage.output ?? 0);

/** What is told of the totals, and of each row of a table. */
export const figures = (): { label: string; of: (row: Row) => string }[] => [
	{ label: t('Requests'), of: (row) => exact(row.requests) },
	{ label: t('Tokens in'), of: ({ usage }) => compact(usage.input ?? 0) },
	{ label: t('From the cache'), of: ({ usage }) => percent((usage.cache_read ?? 0) / (usage.input || 1)) },
	{ label: t('Tokens out'), of: ({ usage }) => compact(usage.output ?? 0) },
	{ label: t('Cost'), of: (row) => dollars(row.cost) },
];

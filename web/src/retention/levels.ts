import BookOpen from '@lucide/svelte/icons/book-open';
import BookX from '@lucide/svelte/icons/book-x';
import EyeOff from '@lucide/svelte/icons/eye-off';
import SearchX from '@lucide/svelte/icons/search-x';
import type { Api } from '../api/client';
import { t } from '../lang/lang.svelte';
import type { MenuItem } from '../ui/types';

export type Retention = Api<'Session'>['retention'];

/** Each keeps less than the one before. */
export const retentions: Retention[] = ['standard', 'no_memory', 'not_searchable', 'turn_only'];

export const withholds = (retention: Retention = 'standard') => retention !== 'standard';

/** A turn goes by the stricter of its own and its chat's. */
export const stricter = (...some: (Retention | undefined)[]) =>
	retentions.findLast((each) => some.includes(each)) ?? 'standard';

export const wordsFor = (retention: Retention) =>
	({
		standard: { icon: BookOpen, label: t('Standard'), help: t('A search finds it, and memories can be made from it.') },
		no_memory: {
			icon: BookX,
			label: t('Not remembered'),
			help: t('No memory is made from it. A search still finds it.'),
		},
		not_searchable: {
			icon: SearchX,
			label: t('Not searchable'),
			help: t('No memory is made from it, and no search finds it.'),
		},
		turn_only: {
			icon: EyeOff,
			label: t('Off the record'),
			help: t('It stays in the transcript alone. No later turn, search or memory has it.'),
		},
	})[retention];

/** The choices for one message. None keeps more than its chat does. */
export const choices = (
	own: Retention | undefined,
	chat: Retention | undefined,
	choose: (retention: Retention) => unknown,
): MenuItem[] =>
	retentions
		.filter((each) => stricter(each, chat) === each)
		.map((each) => ({ ...wordsFor(each), checked: each === stricter(own, chat), run: () => choose(each) }));

import { t } from '../../lang/lang.svelte';
import { confirm } from '../../ui/confirm.svelte';
import { toast } from '../../ui/toast.svelte';
import { mask, placeOf, same, type Setting } from './setting';

export const append = <T>(list: Setting<T[]>, item: T) => list.update((items = []) => [...items, item]);

export const move = <T>(list: Setting<T[]>, from: number, to: number) =>
	list.update((items = []) => items.toSpliced(from, 1).toSpliced(to, 0, ...items.slice(from, from + 1)));

/** Removes an item, and offers to put it back. */
export async function remove<T>(list: Setting<T[]>, index: number) {
	const removed = list.value?.slice(index, index + 1) ?? [];
	const secret = JSON.stringify(removed).includes(mask);
	const text = t('It holds a secret, so it cannot be put back.');
	if (secret && !(await confirm({ title: t('Remove this?'), text, action: t('Remove') }))) return;
	await list.update((items = []) => {
		const place = placeOf(removed[0], items, index);
		return same(items[place], removed[0]) ? items.toSpliced(place, 1) : items; // Else it has gone already.
	});
	const run = () => list.update((items = []) => items.toSpliced(index, 0, ...removed));
	if (!secret) toast(t('Removed.'), { action: { label: t('Undo'), run } });
}

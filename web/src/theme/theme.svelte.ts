import { MediaQuery } from 'svelte/reactivity';
import { Stored } from '../frame/stored.svelte';
import { t } from '../lang/lang.svelte';

export type Scheme = 'system' | 'light' | 'dark';

/** The look is the device's own, and not part of the config. */
export const scheme = new Stored<Scheme>('scheme', 'system');
export const family = new Stored<string>('theme', 'keel');

export const schemes = (): { value: Scheme; label: string }[] => [
	{ value: 'system', label: t('Automatic') },
	{ value: 'light', label: t('Light') },
	{ value: 'dark', label: t('Dark') },
];

/** Each value names a block of tokens.css. */
export const families = () => [
	{ value: 'keel', label: 'Keel' },
	{ value: 'paper', label: t('Paper') },
	{ value: 'moss', label: t('Moss') },
	{ value: 'slate', label: t('Slate') },
];

const prefersDark = new MediaQuery('prefers-color-scheme: dark');

export const isDark = () => (scheme.value === 'system' ? prefersDark.current : scheme.value === 'dark');

$effect.root(() => {
	$effect.pre(
		() => void Object.assign(document.documentElement.dataset, { theme: family.value, scheme: scheme.value }),
	);
});

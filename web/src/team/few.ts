import type { Light } from './tree';

const urgency: Light[] = ['needs_you', 'running', 'unread', 'idle'];

/**
 * Shortens a long list to the one on show and the most urgent, in the order that they had. Of the rest it tells how many
 * they are, and their most urgent light.
 */
export function few<T extends { light: Light }>(all: T[], most: number, onShow: (each: T) => boolean = () => false) {
	const rank = (each: T) => (onShow(each) ? -1 : urgency.indexOf(each.light));
	// One more takes no more room than the row that would hide it.
	const rest = all.length > most + 1 ? all.toSorted((a, b) => rank(a) - rank(b)).slice(most) : [];
	return { shown: all.filter((each) => !rest.includes(each)), hidden: rest.length, light: rest[0]?.light ?? 'idle' };
}

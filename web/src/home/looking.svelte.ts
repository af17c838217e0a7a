import { on } from 'svelte/events';
import { createSubscriber } from 'svelte/reactivity';

const watch = createSubscriber((update) => {
	const stops = [on(window, 'focus', update), on(window, 'blur', update), on(document, 'visibilitychange', update)];
	return () => stops.forEach((stop) => stop());
});

/** A window that is merely left open does not count, or it would keep a reminder from the user's phone. */
const attended = () => (watch(), !document.hidden && document.hasFocus());

/**
 * Reports each new state of what a component shows, once the user has had it before them for some milliseconds. A report
 * that fails only leaves something unseen.
 */
export function whenSeen(shown: () => unknown, report: () => Promise<unknown>, after = 0) {
	const state = $derived(JSON.stringify(shown()));
	let reported: string | undefined;
	$effect(() => {
		const seen = state;
		if (seen === undefined || seen === reported || !attended()) return;
		const timer = setTimeout(
			() =>
				report().then(
					() => (reported = seen),
					() => {},
				),
			after,
		);
		return () => clearTimeout(timer);
	});
}

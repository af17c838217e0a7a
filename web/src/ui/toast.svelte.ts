import { reason } from '../lang/format';

interface Toast {
	text: string;
	bad?: boolean;
	action?: { label: string; run: () => unknown };
}

export const toasts = $state<{ shown?: Toast }>({});

/** Says something in passing, in place of what was said before. */
export function toast(text: string, options: Omit<Toast, 'text'> = {}) {
	toasts.shown = { text, ...options };
}

/** Runs what the user asked for, and shows why if it fails. */
export async function attempt<T>(run: () => T): Promise<Awaited<T> | undefined> {
	try {
		return await run();
	} catch (error) {
		toast(reason(error), { bad: true });
	}
}

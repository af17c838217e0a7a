import type { Page } from '@playwright/test';
import { readdirSync } from 'node:fs';
import type { Keel } from './keel';

export interface View {
	name: string;
	/** Whether it exists only once there is content. */
	needsContent?: boolean;
	/** Whether a phone must open the drawer to show it. */
	inSidebar?: boolean;
	/** Goes there in English at 1440 px, and returns once it shows. It must change nothing. */
	open: (page: Page, keel: Keel) => Promise<unknown>;
}

/** What each file in tour/ exports. */
export interface Leg {
	/** Gives Keel realistic content. */
	fill?: (keel: Keel) => Promise<unknown>;
	views: View[];
}

const names = readdirSync(new URL('tour', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));

export const legs: (Leg & { name: string })[] = await Promise.all(
	names.map(async (name) => ({ name, ...(await import(`./tour/${name}.ts`)) })),
);

export async function fill(keel: Keel) {
	for (const leg of legs) await leg.fill?.(keel);
}

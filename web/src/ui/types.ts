import type { Component } from 'svelte';

/** One of @lucide/svelte/icons. */
export type Icon = Component<{ size?: number }>;

export type Tone = 'plain' | 'accent' | 'good' | 'warn' | 'bad';

export interface MenuItem {
	label: string;
	/** A second line, which explains it. */
	help?: string;
	icon?: Icon;
	/** Set on each item of a choice. */
	checked?: boolean;
	danger?: boolean;
	/** Draws a line above it. */
	apart?: boolean;
	run: () => unknown;
}

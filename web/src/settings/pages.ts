import type { Component } from 'svelte';
import type { Icon } from '../ui/types';

export interface SettingsPage {
	/** It is at /settings/NAME. */
	name: string;
	title: string;
	icon: Icon;
	load: () => Promise<{ default: Component }>;
}

export const settingsPages = (): SettingsPage[] => [];

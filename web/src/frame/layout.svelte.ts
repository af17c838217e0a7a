import { MediaQuery } from 'svelte/reactivity';
import { Stored } from './stored.svelte';

/** On a narrow screen the sidebar is a drawer, and the side panel covers the chat. */
export const narrow = new MediaQuery('max-width: 800px');

const docked = new Stored('sidebar', true);
let drawn = $state(false);

export const sidebar = {
	get open() {
		return narrow.current ? drawn : docked.value;
	},
	set open(open: boolean) {
		if (narrow.current) drawn = open;
		else docked.value = open;
	},
};

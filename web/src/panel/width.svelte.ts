import { narrow } from '../frame/layout.svelte';
import { Stored } from '../frame/stored.svelte';

export const least = 320;
const leastChat = 400;

const wished = new Stored('panel', 480);

/** How a side panel shares some room with the chat. */
export class Width {
	constructor(readonly room: () => number) {}

	get most() {
		return this.room() - leastChat;
	}

	/** Where both do not fit, it takes the chat's place. */
	get covers() {
		return narrow.current || this.most < least;
	}

	get width() {
		return Math.max(least, Math.min(wished.value, this.most));
	}

	resize = (to: number) => (wished.value = to);
}

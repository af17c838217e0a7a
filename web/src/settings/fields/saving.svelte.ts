import { onDestroy } from 'svelte';
import { reason } from '../../lang/format';
import { toast } from '../../ui/toast.svelte';

/** How the latest save of a control or a form went. */
export class Saving {
	busy = $state(false);
	error = $state('');
	/** Counts the successes, so that each can be shown. */
	saves = $state(0);
	/** Whether the component that made it is gone, and with it the place for an error. */
	left = false;

	/** `tell` gets a failure that comes too late for that place. */
	constructor(private readonly tell = (error: string) => toast(error, { bad: true })) {
		onDestroy(() => (this.left = true));
	}

	/** Returns whether it worked. */
	async run(save: () => unknown) {
		this.busy = true;
		try {
			await save();
			this.error = '';
			this.saves++;
		} catch (failure) {
			this.error = reason(failure);
			if (this.left) this.tell(this.error);
		}
		this.busy = false;
		return !this.error;
	}
}

import { reason } from '../../lang/format';

/** How the latest save of a control or a form went. */
export class Saving {
	busy = $state(false);
	error = $state('');
	/** Counts the successes, so that each can be shown. */
	saves = $state(0);

	/** Returns whether it worked. */
	async run(save: () => unknown) {
		this.busy = true;
		try {
			await save();
			this.error = '';
			this.saves++;
		} catch (failure) {
			this.error = reason(failure);
		}
		this.busy = false;
		return !this.error;
	}
}

import { route } from '../frame/route.svelte';

export type Tab = 'files' | 'changes' | 'trace' | 'requests';

interface Choice {
	file?: string;
	line?: number;
	/** Without one, the latest is shown. */
	run?: string;
	request?: string;
	/** The run whose changes are to be brought into view. */
	changes?: string;
}

/** What the side panel shows. */
class PanelState {
	open = $state(false);
	tab = $state<Tab>('files');

	/** Each session has its own, so that none is shown another's file or run. */
	#choices = $state.raw<Record<string, Choice>>({});

	get chosen(): Choice {
		return this.#choices[route.session ?? ''] ?? {};
	}

	choose(choice: Choice) {
		this.#choices = { ...this.#choices, [route.session ?? '']: { ...this.chosen, ...choice } };
	}

	toggle() {
		this.open = !this.open;
	}

	showFile(file: string, line?: number) {
		this.#show('files', { file, line });
	}

	showChanges(run: string) {
		this.#show('changes', { changes: run });
	}

	showTrace(run: string) {
		this.#show('trace', { run, request: undefined });
	}

	showRequests(run: string, request?: string) {
		this.#show('requests', { run, request });
	}

	#show(tab: Tab, choice: Choice) {
		Object.assign(this, { open: true, tab });
		this.choose(choice);
	}
}

export const panel = new PanelState();

/** What the side panel shows. */
class PanelState {
	open = $state(false);
	tab = $state<'files' | 'trace' | 'requests'>('files');
	file = $state<string>();
	run = $state<string>();

	toggle() {
		this.open = !this.open;
	}

	showFile(file: string) {
		Object.assign(this, { open: true, tab: 'files', file });
	}

	showTrace(run: string) {
		Object.assign(this, { open: true, tab: 'trace', run });
	}

	showRequests(run: string) {
		Object.assign(this, { open: true, tab: 'requests', run });
	}
}

export const panel = new PanelState();

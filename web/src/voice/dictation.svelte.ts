import { request, type Api } from '../api/client';
import type { Draft } from '../composer/draft.svelte';
import { reason } from '../lang/format';
import { t } from '../lang/lang.svelte';
import { extensionOf, listen, recorderOf, release } from './capture';

/** Far within what a service takes. A microphone that was forgotten stops then. */
const longestSeconds = 20 * 60;

/** Speech on its way into one draft. It outlasts the composer, so leaving a chat loses nothing. */
class Dictation {
	recording = $state(false);
	seconds = $state(0);
	busy = $state(false);
	/** The recording that got no transcript. */
	failed = $state.raw<File>();
	#recorder?: MediaRecorder;
	#wanted = false;

	constructor(readonly draft: Draft) {}

	async start(attach: (files: File[]) => unknown) {
		this.#wanted = true;
		const stream = await listen();
		if (!this.#wanted) return release(stream);
		const recorder = (this.#recorder = recorderOf(stream));
		const ticking = setInterval(() => ++this.seconds >= longestSeconds && this.finish(), 1000);
		[this.recording, this.seconds] = [true, 0];
		recorder.ondataavailable = async ({ data }) => {
			clearInterval(ticking);
			release(stream);
			this.recording = false;
			if (recorder !== this.#recorder || data.size === 0) return;
			const file = new File([data], `recording-${Date.now()}.${extensionOf(data)}`);
			const why = await this.#transcribe(file);
			if (!why) return;
			attach([file]);
			this.#complain(why);
		};
		recorder.start();
	}

	finish = () => {
		this.#wanted = false;
		this.#recorder?.stop();
	};

	cancel = () => {
		this.finish();
		this.#recorder = undefined;
	};

	retry = async () => {
		const why = this.failed && (await this.#transcribe(this.failed));
		if (why) this.#complain(why);
	};

	discard = () => {
		this.draft.change({ uploads: this.draft.value.uploads.filter(({ name }) => name !== this.failed?.name) });
		[this.failed, this.draft.error] = [undefined, ''];
	};

	/** Returns why it failed, if it did. */
	async #transcribe(file: File) {
		this.busy = true;
		try {
			const headers = { 'Content-Type': 'application/octet-stream' };
			const response = await request('/api/media/transcriptions', { method: 'POST', body: file, headers });
			const { text }: Api<'Dictation'> = await response.json();
			this.discard();
			this.draft.change({ text: this.draft.value.text.replace(/(\S)$/, '$1 ') + text });
		} catch (error) {
			this.failed = file;
			return reason(error);
		} finally {
			this.busy = false;
		}
	}

	#complain(why: string) {
		this.draft.error = `${t('The recording was not transcribed, and is kept.')}\n${why}`;
	}
}

const dictations = new WeakMap<Draft, Dictation>();

export function dictationOf(draft: Draft) {
	const dictation = dictations.get(draft) ?? new Dictation(draft);
	dictations.set(draft, dictation);
	return dictation;
}

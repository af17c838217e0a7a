import type { Recording } from '../../../internal/miniapp/sdk/bridge';
import { reason } from '../lang/format';
import { t } from '../lang/lang.svelte';
import { save } from '../ui/download';
import { toast } from '../ui/toast.svelte';
import { extensionOf, listen, recorderOf, release } from '../voice/capture';
import { holdsAudio } from './apps.svelte';
import { lockOf, outbox } from './outbox.svelte';
import { segments, type Segment } from './segments';

/** A segment is stored this often while it grows, so a closed page loses no more. */
const slice = 1000;

type Take = Pick<Segment, 'app' | 'to' | 'since'>;

export const saveAudio = ({ app, since, index, audio }: Segment) =>
	save(audio, `${app}-${since}-${String(index).padStart(3, '0')}.${extensionOf(audio)}`);

/** Records for an app, whose own frame may not have the microphone. A page has one recording at a time. */
class Recorder {
	take = $state.raw<Take>();

	#stream?: MediaStream;
	#ending = new AbortController();
	/** Settles once the last segment is stored. */
	#stored: Promise<unknown> = Promise.resolve();

	stateOf(id: string): Recording {
		const waiting = outbox.held.filter(({ app, refusal }) => app === id && !refusal).length;
		return this.take?.app === id ? { to: this.take.to, since: this.take.since, waiting } : { waiting };
	}

	async start(app: string, to: string, seconds: number) {
		const stream = await listen();
		if (this.#stream) {
			release(stream);
			throw new Error(t('Another recording is running.'));
		}
		const take = (this.take = { app, to, since: Date.now() });
		[this.#stream, this.#ending] = [stream, new AbortController()];
		for (const track of stream.getTracks()) track.onended = () => this.#fail(t('The microphone is gone.'));
		this.#stored = navigator.locks
			.request(lockOf(take.since), () => this.#record(take, stream, seconds))
			.catch((error: unknown) => toast(reason(error), { bad: true }))
			.then(async () => {
				release(stream);
				await outbox.look();
				this.take = this.#stream = undefined;
			});
	}

	stop = async () => {
		this.#ending.abort();
		await this.#stored;
		void outbox.flush();
	};

	/** Stops an app's recording, and returns once the app has all of it. */
	async finish(id: string) {
		const since = this.take?.app === id ? this.take.since : undefined;
		if (since) await this.stop();
		await outbox.flush();
		while (this.stateOf(id).waiting > 0) await new Promise((resume) => setTimeout(resume, 200));
		const refused = outbox.held.find((segment) => segment.since === since);
		if (refused) throw new Error(refused.refusal);
	}

	/** Each segment has a MediaRecorder of its own, so it is a whole file. The next one starts in the task that stops it. */
	async #record(take: Take, stream: MediaStream, seconds: number) {
		holdsAudio.value = true;
		const { signal } = this.#ending;
		const storing = [];
		for (let index = 0; !signal.aborted; index++) {
			const media = recorderOf(stream);
			storing.push(this.#store(media, { ...take, index, start: Math.round((Date.now() - take.since) / 1000) }));
			media.start(slice);
			await new Promise((resume) => {
				signal.onabort = resume;
				setTimeout(resume, seconds * 1000);
			});
			media.stop();
		}
		release(stream);
		await Promise.all(storing);
	}

	async #store(media: MediaRecorder, place: Omit<Segment, 'audio'>) {
		let audio = new Blob();
		media.ondataavailable = ({ data }) => {
			holdsAudio.value = true; // Another tab may have looked just before this recording began.
			if (data.size === 0) return;
			audio = new Blob([audio, data], { type: audio.type || data.type });
			segments.put({ ...place, audio, growing: true }).catch(() => {}); // The last one below tells.
		};
		await new Promise((resume) => (media.onstop = resume));
		if (audio.size === 0) return;
		await segments.put({ ...place, audio }).then(
			() => void outbox.flush(),
			() => {
				saveAudio({ ...place, audio });
				this.#fail(t('This browser has no room for more audio, so the last part is among your downloads.'));
			},
		);
	}

	#fail(why: string) {
		toast(`${t('The recording has stopped.')} ${why}`, { bad: true });
		void this.stop();
	}
}

export const recorder = new Recorder();

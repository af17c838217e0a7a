import { Problem } from '../api/client';
import { reason } from '../lang/format';
import { holdsAudio } from './apps.svelte';
import { askRoute, routeUrl } from './routes';
import { segments, type Segment } from './segments';

const pause = 2000;

/** A tab holds this lock for as long as it records, so any tab can tell a segment that grows from one that was cut off. */
export const lockOf = (since: number | '') => `keel.recording.${since}`;

/** These say "not now", and the other statuses from 400 to 499 say "never". */
const passing = [401, 408, 429];

/** Sends each app its segments, in order, until it has taken them. One that it refuses is kept for the user. */
class Outbox {
	/** Every segment that is whole and not delivered. */
	held = $state.raw<Segment[]>([]);
	/** Why the latest try failed. */
	delay = $state('');

	#timer?: ReturnType<typeof setTimeout>;

	/** Tries all that waits, and goes on trying by itself. Only one tab sends at a time. */
	flush = async () => {
		clearTimeout(this.#timer);
		await this.look();
		await navigator.locks.request('keel.audio', () => this.#send());
		clearTimeout(this.#timer);
		if (holdsAudio.value) this.#timer = setTimeout(this.flush, pause);
	};

	async retry(some: Segment[]) {
		await Promise.all(some.map((segment) => segments.put({ ...segment, refusal: undefined })));
		await this.flush();
	}

	async discard(some: Segment[]) {
		await Promise.all(some.map(segments.drop));
		await this.look();
	}

	async look() {
		const { held: locks = [] } = await navigator.locks.query();
		const recordings = locks.flatMap(({ name }) => (name?.startsWith(lockOf('')) ? name : []));
		const all = await segments.all();
		this.held = all.filter(({ growing, since }) => !growing || !recordings.includes(lockOf(since)));
		holdsAudio.value = all.length + recordings.length > 0;
	}

	async #send() {
		await this.look();
		const failed: string[] = [];
		for (const segment of this.held) {
			if (segment.refusal || failed.includes(segment.app)) continue;
			try {
				await this.#deliver(segment);
				await this.look();
			} catch (error) {
				failed.push(segment.app);
				this.delay = reason(error);
			}
		}
		if (failed.length === 0) this.delay = '';
	}

	async #deliver(segment: Segment) {
		const url = routeUrl(segment.app, segment.to);
		url.searchParams.set('index', String(segment.index));
		url.searchParams.set('start', String(segment.start));
		try {
			await askRoute(url, 'POST', segment.audio);
		} catch (error) {
			const status = error instanceof Problem ? error.status : 0;
			if (status < 400 || status > 499 || passing.includes(status)) throw error;
			return segments.put({ ...segment, refusal: reason(error) });
		}
		return segments.drop(segment);
	}
}

export const outbox = new Outbox();

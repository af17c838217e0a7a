import { untrack } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';
import { api, body, type Api } from '../api/client';
import { live } from '../api/live.svelte';
import { language } from '../lang/lang.svelte';
import type { Retention } from '../retention/levels';

export type Turn = Api<'Turn'>;

/** What has come of the step in progress. */
export interface Arriving {
	reasoning: string;
	text: string;
	/** The tools that the reply has begun to call. Its text is then no answer. */
	calling: string[];
	/** What each running call has printed. */
	output: Record<number, string>;
	/** What each child is doing, by its call and its index. */
	doing: Record<`${number}.${number}`, string>;
}

export const isOpen = ({ status }: Turn) => status === 'queued' || status === 'running' || status === 'waiting';

const nothing = (): Arriving => ({ reasoning: '', text: '', calling: [], output: {}, doing: {} });

const pageSize = 20;
const keptOutput = 16_000;
/** Frames are drawn together, this many milliseconds apart at the least. */
const frameTime = 33;

/** The turns of one session as the server shows them, for as long as the component that made it lives. */
export class Conversation {
	/** In order. There are gaps where turns have not been fetched. */
	turns = $state.raw<Turn[]>();
	arriving = $state(nothing());
	/** Why the session cannot be shown. */
	gone = $state<string>();

	readonly current = $derived(this.turns?.find(isOpen));
	readonly context = $derived(this.turns?.findLast((turn) => turn.context)?.context);

	/** The numbers of the turns that have no gap before them. */
	#joined = new SvelteSet<number>();
	#frames: Api<'Frame'>[] = [];
	#resting = false;
	/** The session's last event when the stream last began. */
	#seq = 0;

	constructor(
		readonly id: string,
		private readonly session: () => Api<'Session'> | undefined,
	) {
		$effect(() => {
			void language(); // Notes and cards come in the server's words.
			return untrack(() => live.show(id, (frame) => this.#hear(frame)));
		});
	}

	/** Whether it works for another session, through which alone its turns are changed. */
	get isChild() {
		return !!this.session()?.parent_id;
	}

	get retention(): Retention | undefined {
		return this.session()?.retention;
	}

	/** A copy of a leader, a worker or a room is none of those, so their messages are sent again in place. */
	get hasPost() {
		return !!this.session()?.post;
	}

	hasGapBefore = (turn: Turn) => !this.#joined.has(turn.number);

	/** Fetches the turns that come just before a number. */
	async fetchBefore(number: number) {
		const page = await this.#pageBefore(number);
		this.#join(page);
		this.#joined.add(number);
		this.#put(...page.items.filter((turn) => !this.#find(turn.number))); // The stream keeps those current.
	}

	/** Makes sure of a turn, and of some on each side. Returns whether it exists. */
	async reach(number: number) {
		if (!this.#find(number)) await this.fetchBefore(number + 3);
		if (!this.#find(number)) await this.fetchBefore(number + 1); // Long turns have made the page short.
		return !!this.#find(number);
	}

	#pageBefore(number: number) {
		const params = { path: { id: this.id }, query: { cursor: String(number), limit: pageSize } };
		return body(api.GET('/api/sessions/{id}/transcript', { params }));
	}

	/** Turns may have been deleted, or given another retention, while the stream was down. */
	async #catchUp({ items, next }: Api<'Transcript'>, before: number): Promise<void> {
		const from = next ? (items[0]?.number ?? 0) : 0;
		for (const { number } of this.turns ?? []) {
			if (number >= from && number < before && !items.some((turn) => turn.number === number)) this.#remove(number);
		}
		const earlier = this.turns?.findLast((turn) => turn.number < from && !isOpen(turn));
		if (!earlier) return;
		const page = await this.#pageBefore(earlier.number + 1);
		this.#put(...page.items.filter((turn) => !isOpen(turn) && this.#find(turn.number)));
		return this.#catchUp(page, earlier.number + 1);
	}

	#remove(number: number) {
		const next = this.turns?.find((turn) => turn.number > number);
		if (next && this.#find(number) && !this.#joined.has(number)) this.#joined.delete(next.number);
		this.turns = this.turns?.filter((turn) => turn.number !== number);
	}

	#hear(frame: Api<'Frame'>) {
		this.#frames.push(frame);
		if (!this.#resting) this.#draw();
	}

	#draw() {
		this.#resting = this.#frames.length > 0;
		if (this.#resting) setTimeout(() => this.#draw(), frameTime);
		for (const frame of this.#frames.splice(0)) this.#apply(frame);
	}

	#apply({ transcript, turn, kept = 0, erased, settled, delta, gone }: Api<'Frame'>) {
		this.gone = gone;
		if (settled || transcript) this.arriving = nothing();
		if (delta) this.#extend(delta);
		if (transcript) {
			this.turns = (this.turns ?? []).filter((shown) => !isOpen(shown)); // Those may have moved on unseen.
			this.#joined.delete(transcript.items[0]?.number ?? 0);
			this.#join(transcript);
			this.#put(...transcript.items);
			const { seq } = transcript;
			if (seq !== this.#seq)
				this.#catchUp(transcript, Infinity).then(
					() => (this.#seq = seq),
					() => {},
				); // The next stream tries again.
		}
		if (erased) this.#remove(erased);
		if (turn) {
			const shown = this.#find(turn.number);
			if (turn.number > (this.turns?.at(-1)?.number ?? 0)) this.#joined.add(turn.number);
			this.#put({ ...turn, steps: [...(shown?.steps.slice(0, kept) ?? []), ...turn.steps] });
		}
	}

	#extend({ kind, text = '', call = 0, task = 0 }: Api<'Delta'>) {
		const arriving = this.arriving;
		if (kind === 'text' || kind === 'reasoning') arriving[kind] += text;
		else if (kind === 'call') arriving.calling.push(text);
		else if (kind === 'child') arriving.doing[`${call}.${task}`] = text;
		else arriving.output[call] = ((arriving.output[call] ?? '') + text).slice(-keptOutput);
	}

	#join({ items, next }: Api<'Transcript'>) {
		for (const [index, { number }] of items.entries()) {
			if (index > 0 || !next || this.#find(number - 1)) this.#joined.add(number);
		}
	}

	#find = (number: number) => this.turns?.findLast((turn) => turn.number === number);

	#put(...turns: Turn[]) {
		const others = (this.turns ?? []).filter(({ number }) => !turns.some((turn) => turn.number === number));
		this.turns = [...others, ...turns].sort((a, b) => a.number - b.number);
	}
}

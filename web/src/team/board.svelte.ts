import { api } from '../api/client';
import { Query } from '../api/query.svelte';
import { listCards } from './queries';
import type { Card, Status } from './words';

/** A card as dragging wants it. */
export type Item = Card & { id: number };

export const byNumber = (number: number) => ({ params: { path: { number } } });

export const pin = ({ number, pinned }: Card) =>
	api.PUT('/api/cards/{number}/pin', { ...byNumber(number), body: { pinned: !pinned } });

/** A busy team changes faster than a large board is read, so all who ask during one reading share the next. */
function oneAtATime<T>(load: () => Promise<T>) {
	let last: Promise<unknown> | undefined, next: Promise<T> | undefined;
	return () =>
		(last = next ??=
			Promise.allSettled([last]).then(() => {
				next = undefined;
				return load();
			}));
}

/** A project's cards. While one is being moved they stay as the user has them, whatever the server says meanwhile. */
export class Cards {
	readonly query: Query<Item[]>;

	#held = $state.raw<Record<Status, Item[]>>();
	#dragging = false;
	#served = $derived.by(() => ({
		active: [],
		done: [],
		archived: [],
		...Object.groupBy(this.query.value ?? [], ({ status }) => status),
	}));

	constructor(project: string) {
		this.query = new Query(
			oneAtATime(() => this.#load(project)),
			'teams',
		);
	}

	/** A card that has not changed stays the same object, so that it is not drawn again. */
	async #load(project: string) {
		const cards = await listCards(project);
		const known = Object.fromEntries((this.query.value ?? []).map((card) => [card.id, card]));
		return cards.map((card) => {
			const old = known[card.number];
			return old?.changed_at === card.changed_at ? old : { ...card, id: card.number };
		});
	}

	in = (status: Status): Item[] => (this.#held ?? this.#served)[status];

	/** Shows a column as a drag has it, which is either still under way or has just ended. */
	hold(status: Status, items: Item[], dragging: boolean) {
		[this.#held, this.#dragging] = [{ ...(this.#held ?? this.#served), [status]: items }, dragging];
	}

	release() {
		if (!this.#dragging) this.#held = undefined;
	}

	/** Puts a card in a column, ahead of those that are to follow it. The pinned keep an order among themselves. */
	async move(card: Card, status: Status, followers: Card[] = []) {
		const before = followers.find(({ pinned }) => pinned === card.pinned)?.number;
		try {
			await api.POST('/api/cards/{number}/move', { ...byNumber(card.number), body: { status, before } });
		} finally {
			await this.query.refresh();
			this.release();
		}
	}
}

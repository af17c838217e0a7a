import { api } from '../api/client';
import { Query } from '../api/query.svelte';
import { listCards } from './queries';
import type { Card, Status } from './words';

/** A card as dragging wants it. */
export type Item = Card & { id: number };

export const byNumber = (number: number) => ({ params: { path: { number } } });

export const pin = ({ number, pinned }: Card) =>
	api.PUT('/api/cards/{number}/pin', { ...byNumber(number), body: { pinned: !pinned } });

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
			async () => (await listCards(project)).map((card) => ({ ...card, id: card.number })),
			'teams',
		);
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

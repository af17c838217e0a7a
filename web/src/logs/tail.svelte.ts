import { api, body, type Api } from '../api/client';

export interface Filter {
	level?: Api<'LogRecord'>['level'];
	q: string;
}

const fetchPage = (query: Filter & { cursor?: string; since?: string }) =>
	body(api.GET('/api/logs', { params: { query: { ...query, limit: 100 } } }));

/** The end of the log as one filter sees it. It grows at both ends. */
export class Tail {
	page: Api<'LogPage'>;

	#filter: Filter;
	#catchingUp = false;

	static open = async (filter: Filter) => new Tail(filter, await fetchPage(filter));

	constructor(filter: Filter, page: Api<'LogPage'>) {
		this.#filter = filter;
		this.page = $state.raw(page);
	}

	async older() {
		const cursor = this.page.next;
		const { items, next } = await fetchPage({ ...this.#filter, cursor });
		if (cursor === this.page.next) this.page = { ...this.page, items: [...this.page.items, ...items], next };
	}

	/** If more than a page is new, it starts again from there, and so leaves no gap. */
	async newer() {
		if (this.#catchingUp) return;
		this.#catchingUp = true;
		const page = await fetchPage({ ...this.#filter, since: this.page.latest }).finally(
			() => (this.#catchingUp = false),
		);
		const rest = this.page.items.filter(({ id }) => !page.items.some((record) => record.id === id));
		this.page = page.next ? page : { ...page, items: [...page.items, ...rest], next: this.page.next };
	}
}

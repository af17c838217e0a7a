import { api, body, type Api } from '../api/client';
import { Query } from '../api/query.svelte';
import { agentNamed } from '../api/shared';
import { apps, said, titleOf } from '../apps/apps.svelte';
import { t } from '../lang/lang.svelte';
import { listCards } from '../team/queries';
import { listCommands } from './send';

export interface Suggestion {
	/** What takes the place of the word at the caret. */
	insert: string;
	label: string;
	help?: string;
}

interface Place {
	session?: string;
	agent?: string;
	project_id?: string;
}

/** Suggests commands after a leading /, a room's members or else the apps, and files, after an @, and a project's cards after @#, for the text before the caret. */
export class Completion {
	#before: () => string;
	#members: () => Api<'RoomMember'>[] | undefined;
	#dismissed = $state<string>();
	#commands: Query<Suggestion[]>;
	#files: Query<Suggestion[]>;
	#cards: Query<Suggestion[]>;

	/** The word that is being completed, with its / or @. */
	readonly word = $derived.by(() => {
		const before = this.#before();
		return before === this.#dismissed
			? ''
			: (/^\/[^\s/]*$|(?<![\w.@-])@(?:"[^"\n]*|[^\s@"]*)$/.exec(before.slice(-300))?.[0] ?? '');
	});

	readonly suggestions = $derived.by(() => {
		if (this.word.startsWith('@#')) return cardsFor(this.word, this.#cards.value ?? []);
		if (this.word[0] === '@')
			return [...(membersFor(this.word, this.#members()) ?? appsFor(this.word)), ...(this.#files.value ?? [])];
		const typed = this.word.toLowerCase();
		const matching = (typed && this.#commands.value?.filter(({ insert }) => insert.includes(typed.slice(1)))) || [];
		return matching.toSorted((a, b) => Number(b.insert.startsWith(typed)) - Number(a.insert.startsWith(typed)));
	});

	/** It goes back to the first whenever there are others. */
	active = $derived((void this.suggestions, 0));

	constructor(before: () => string, place: () => Place, members: () => Api<'RoomMember'>[] | undefined) {
		this.#before = before;
		this.#members = members;
		const commanding = $derived(this.word[0] === '/');
		this.#commands = new Query(async () => (commanding ? commands(place()) : []), 'settings');
		const mentioning = $derived(this.word.startsWith('@#'));
		this.#cards = new Query(async () => (mentioning ? cards(place()) : []), 'teams');
		this.#files = new Query(async () =>
			this.word[0] === '@' && !mentioning ? files(place(), this.word.replace(/^@"?/, '')) : [],
		);
	}

	dismiss() {
		this.#dismissed = this.#before();
	}

	move(by: number) {
		this.active = (this.active + by + this.suggestions.length) % this.suggestions.length;
	}
}

async function commands({ session, ...planned }: Place): Promise<Suggestion[]> {
	const all = await listCommands(session ? { session_id: session } : planned);
	return all.map(({ name, args = '', help }) => ({ insert: `/${name} `, label: `/${name} ${args}`, help }));
}

async function cards({ project_id }: Place): Promise<Suggestion[]> {
	const all = project_id ? await listCards(project_id) : [];
	return all.map(({ number, title }) => ({ insert: `@#${number} `, label: `@#${number}`, help: title }));
}

/** Those whose number begins so, or whose title has the word. A whole number comes first. */
function cardsFor(word: string, all: Suggestion[]) {
	const inTitle = word.slice(2).toLowerCase();
	return all
		.filter(
			({ label, help }) => label.startsWith(word) || (!/^\d+$/.test(inTitle) && help?.toLowerCase().includes(inTitle)),
		)
		.toSorted((a, b) => Number(b.label === word) - Number(a.label === word))
		.slice(0, 30);
}

/** Those whose id or name has the word, and then all at once. */
function membersFor(word: string, members?: Api<'RoomMember'>[]): Suggestion[] | undefined {
	if (!members) return;
	return [...members, { agent: 'all', name: 'all' }]
		.filter(({ agent, name }) => [agent, name].some((each) => each.toLowerCase().includes(word.slice(1).toLowerCase())))
		.map(({ agent, name }) => ({
			insert: `@${name} `,
			label: `@${name}`,
			help: agent === 'all' ? t('Everyone, read-only') : agentNamed(agent)?.description,
		}));
}

/** Those with tools whose id or name begins so. */
function appsFor(word: string): Suggestion[] {
	const begins = (name: string) => name.toLowerCase().startsWith(word.slice(1).toLowerCase());
	return (apps.value ?? [])
		.filter(({ id, status, manifest }) => status === 'on' && manifest.tools && [id, titleOf(id)].some(begins))
		.map(({ id, manifest }) => ({ insert: `@${id} `, label: `@${id}`, help: said(manifest.description) }));
}

async function files({ session, ...planned }: Place, q: string): Promise<Suggestion[]> {
	const params = { path: { id: session ?? 'new' }, query: { q, limit: 30, ...(!session && planned) } };
	const { items } = await body(api.GET('/api/sessions/{id}/files/search', { params }));
	return items.map(({ path, dir }) => {
		const label = dir ? `${path}/` : path;
		return { label, insert: /\s|^#/.test(path) ? `@"${label}" ` : `@${label} ` };
	});
}

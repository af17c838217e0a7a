import { Query } from '../api/query.svelte';
import { whenPaused } from '../ui/paused.svelte';
import { find } from './hits';

/** The few best hits for what is being typed. It waits for a pause, since a search may ask a model. */
export function bestFor(typed: () => string, agent: () => string = () => '') {
	let words = $state('');
	whenPaused(typed, (text) => (words = text));
	const load = async (q: string) => ({ q, hits: q ? (await find({ q, agent: agent(), limit: 5 })).items : [] });
	return new Query(() => load(words), 'sessions', 'work');
}

import { api, body, type Api } from '../api/client';
import { config } from '../api/shared';
import { inTurn, same, Setting } from './fields/setting';

export type Config = Api<'Config'>;

/** What one of the config's named tables holds. */
export type Table<Key extends 'providers' | 'agents' | 'mcp'> = NonNullable<Config[Key]>[string];

/** All of config.toml. A save sends only what differs, so it undoes nobody else's change. */
export const settings = () =>
	new Setting<Config>(
		config.value?.config,
		(change, consent) =>
			inTurn(async () => {
				const before = config.value?.config ?? {};
				const patch = { ...difference(before, change(before) ?? {}), ...consent };
				config.set(await body(api.PATCH('/api/config', { body: patch })));
			}),
		'',
		config.value?.defaults,
	);

type Tree = Record<string, unknown>;

const isTree = (value: unknown): value is Tree => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Returns the JSON merge patch that leads from one table to another. */
function difference(before: Tree, after: Tree): Tree {
	const changed = Object.keys({ ...before, ...after }).filter((key) => !same(before[key], after[key]));
	return Object.fromEntries(
		changed.map((key) => {
			const [old, now] = [before[key], after[key]];
			return [key, isTree(old) && isTree(now) ? difference(old, now) : (now ?? null)];
		}),
	);
}

import Blocks from '@lucide/svelte/icons/blocks';
import FolderPlus from '@lucide/svelte/icons/folder-plus';
import Languages from '@lucide/svelte/icons/languages';
import MessageSquare from '@lucide/svelte/icons/message-square';
import Palette from '@lucide/svelte/icons/palette';
import Search from '@lucide/svelte/icons/search';
import Kanban from '@lucide/svelte/icons/square-kanban';
import SquarePen from '@lucide/svelte/icons/square-pen';
import SunMoon from '@lucide/svelte/icons/sun-moon';
import TextQuote from '@lucide/svelte/icons/text-quote';
import Users from '@lucide/svelte/icons/users';
import { api } from '../api/client';
import { agents, defaultAgent } from '../api/shared';
import { openable, stage, titleOf as appTitle } from '../apps/apps.svelte';
import { actions, type Action } from '../frame/actions.svelte';
import { chatPath, go } from '../frame/route.svelte';
import { t } from '../lang/lang.svelte';
import { hitPath, type Hit } from '../search/hits';
import { searchPath } from '../search/path';
import { settingsPages } from '../settings/pages';
import { nameOf, newChatPath } from '../sidebar/agents';
import { titleOf, type Session } from '../sidebar/list';
import { addProject, newChatIn } from '../team/actions';
import { cardPath, projectPath } from '../team/paths';
import { tree } from '../team/tree';
import { families, family, scheme, schemes } from '../theme/theme.svelte';

export interface Entry extends Action {
	group: string;
	/** A word at the end of its line. */
	note?: string;
	/** A message, which shows in place of the label. */
	hit?: Hit;
}

const grouped = (group: string, members: Action[]): Entry[] => members.map((member) => ({ ...member, group }));

/** Each language is named in itself, for those who cannot read the present one. */
const languages = { en: 'English', zh: '简体中文' };

export const commands = (): Entry[] => [
	...grouped(t('Actions'), [
		...actions(),
		...(agents.value ?? [])
			.filter(({ id }) => id !== defaultAgent)
			.map((agent) => ({
				label: t('New chat with {name}', { name: nameOf(agent) }),
				icon: SquarePen,
				run: () => go(newChatPath(agent.id)),
			})),
		{ label: t('New room'), icon: Users, run: () => go('/rooms?new') },
		{ label: t('Add a project'), icon: FolderPlus, run: addProject },
	]),
	...grouped(t('Apps'), [
		...openable().map(({ id }) => ({ label: appTitle(id), icon: Blocks, run: () => stage.open(id) })),
		{ label: t('Manage apps'), icon: Blocks, run: () => go('/apps') },
	]),
	...grouped(
		t('Settings'),
		settingsPages().map(({ name, title, icon }) => ({ label: title, icon, run: () => go(`/settings/${name}`) })),
	),
	...grouped(t('Appearance'), [
		...schemes().map(({ value, label }) => ({
			label: t('Appearance: {name}', { name: label }),
			icon: SunMoon,
			run: () => (scheme.value = value),
		})),
		...families().map(({ value, label }) => ({
			label: t('Theme: {name}', { name: label }),
			icon: Palette,
			run: () => (family.value = value),
		})),
		...Object.entries(languages).map(([language, name]) => ({
			label: t('Language: {name}', { name }),
			icon: Languages,
			run: () => api.PATCH('/api/config', { body: { language } }),
		})),
	]),
];

/** They may be many, so they are only searched. A leader or a worker is found as the chat that it is. */
export const projects = (): Entry[] =>
	grouped(
		t('Projects'),
		(tree.value ?? []).flatMap(({ project: { id, name } }) => [
			{ label: t('Board of {name}', { name }), icon: Kanban, run: () => go(projectPath(id)) },
			{ label: t('New chat in {name}', { name }), icon: SquarePen, run: () => newChatIn(id) },
		]),
	);

/** The card that words such as #12 name. */
export function card(words: string): Entry[] {
	const number = /^@?#([1-9]\d{0,8})$/.exec(words)?.[1];
	return grouped(
		t('Projects'),
		number ? [{ label: t('Card #{number}', { number }), icon: Kanban, run: () => go(cardPath(number)) }] : [],
	);
}

export const chat = (session: Session): Entry => ({
	group: t('Chats'),
	label: titleOf(session),
	icon: MessageSquare,
	note: session.waiting ? t('Needs you') : session.archived ? t('Archived') : undefined,
	run: () => go(chatPath(session.id)),
});

/** The best messages for some words, and the way to the rest. */
export const messages = (hits: Hit[], words: string): Entry[] =>
	grouped(t('Messages'), [
		...hits.map((hit) => ({ label: hit.snippet, hit, note: hit.title, icon: TextQuote, run: () => go(hitPath(hit)) })),
		...(hits.length > 0 ? [{ label: t('Search all messages'), icon: Search, run: () => go(searchPath(words)) }] : []),
	]);

/** The entries whose label holds all the words, or failing that, whose group does with it. */
export function matching(entries: Entry[], text: string) {
	const words = text.toLowerCase().split(/\s+/);
	const holds = (name: string) => words.every((word) => name.toLowerCase().includes(word));
	const direct = entries.filter(({ label }) => holds(label));
	return direct.length > 0 ? direct : entries.filter(({ label, group }) => holds(`${group} ${label}`));
}

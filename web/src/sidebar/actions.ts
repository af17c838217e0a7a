import Archive from '@lucide/svelte/icons/archive';
import ArchiveRestore from '@lucide/svelte/icons/archive-restore';
import Pencil from '@lucide/svelte/icons/pencil';
import Pin from '@lucide/svelte/icons/pin';
import PinOff from '@lucide/svelte/icons/pin-off';
import Trash from '@lucide/svelte/icons/trash-2';
import Undo from '@lucide/svelte/icons/undo-2';
import { mount, unmount } from 'svelte';
import { all, api, body, byId } from '../api/client';
import { draftOf } from '../composer/draft.svelte';
import { chatPath, go, route } from '../frame/route.svelte';
import { t } from '../lang/lang.svelte';
import { inTeam } from '../team/tree';
import { confirm } from '../ui/confirm.svelte';
import { toast } from '../ui/toast.svelte';
import type { Icon, MenuItem } from '../ui/types';
import { batch, titleOf, type Session } from './list';

/** Something to do to sessions, and the key that does it on a row. */
export type SessionAction = MenuItem & { icon: Icon; key: string };

type Setting = 'pinned' | 'archived' | 'trashed';

const idsOf = (sessions: Session[]) => sessions.map(({ id }) => id);

async function set(ids: string[], setting: Setting, on: boolean) {
	const failures: string[] = [];
	for (let from = 0; from < ids.length; from += batch) {
		const tidying = { ids: ids.slice(from, from + batch), [setting]: on };
		failures.push(...Object.values((await body(api.PATCH('/api/sessions', { body: tidying }))).failed));
	}
	if (failures.length > 0) throw new Error(failures[0]);
}

/** Leaves the session on show if it is one of these, and returns the way back to it. */
function leave(ids: string[]) {
	const shown = route.session;
	if (!shown || !ids.includes(shown)) return;
	go('/');
	return () => route.path === '/' && go(chatPath(shown));
}

async function move(sessions: Session[], setting: Setting, on: boolean, done: string) {
	const ids = idsOf(sessions);
	await set(ids, setting, on);
	const comeBack = setting === 'trashed' && on ? leave(ids) : undefined;
	const undo = () => set(ids, setting, !on).then(comeBack);
	toast(ids.length > 1 ? t('{done} ({count})', { done, count: ids.length }) : done, {
		action: { label: t('Undo'), run: undo },
	});
	return true;
}

async function erase(sessions: Session[]) {
	const [only, ...others] = sessions;
	const title =
		only && others.length === 0
			? t('Delete “{title}” for good?', { title: titleOf(only) })
			: t('Delete {count} chats for good?', { count: sessions.length });
	if (!(await confirm({ title, text: t('This cannot be undone.'), action: t('Delete for good') }))) return false;
	leave(idsOf(sessions));
	for (const { id } of sessions) await api.DELETE('/api/sessions/{id}', byId(id)).then(draftOf(id).forget);
	return true;
}

export async function emptyTrash() {
	const text = t('Every chat in the trash is deleted for good. This cannot be undone.');
	if (!(await confirm({ title: t('Empty the trash?'), text, action: t('Empty the trash') }))) return;
	const trashed = await all((paging) => api.GET('/api/sessions', { params: { query: { ...paging, trashed: true } } }));
	await api.DELETE('/api/trash');
	for (const { id } of trashed) draftOf(id).forget();
}

export const rename = (session: Session, title: string) =>
	api.PATCH('/api/sessions/{id}', { ...byId(session.id), body: { title: title.trim() } });

async function renameInDialog(session: Session) {
	const { default: Rename } = await import('./Rename.svelte');
	const dialog = mount(Rename, { target: document.body, props: { session, onclose: () => void unmount(dialog) } });
}

/** The ways to move sessions that are all in the same place. Each reports whether it went ahead. */
export function moves(
	sessions: Session[],
	{ archived, trashed }: Pick<Session, 'archived' | 'trashed'>,
): SessionAction[] {
	const moving = (setting: Setting, on: boolean, done: string) => () => move(sessions, setting, on, done);
	if (trashed) {
		return [
			{ label: t('Restore'), icon: Undo, key: 'e', run: moving('trashed', false, t('Restored')) },
			{ label: t('Delete for good'), icon: Trash, key: 'Delete', danger: true, run: () => erase(sessions) },
		];
	}
	return [
		archived
			? { label: t('Unarchive'), icon: ArchiveRestore, key: 'e', run: moving('archived', false, t('Unarchived')) }
			: { label: t('Archive'), icon: Archive, key: 'e', run: moving('archived', true, t('Archived')) },
		{
			label: t('Move to trash'),
			icon: Trash,
			key: 'Delete',
			danger: true,
			run: moving('trashed', true, t('Moved to the trash')),
		},
	];
}

export function sessionMenu(session: Session, startRenaming: () => unknown = () => renameInDialog(session)) {
	const { id, pinned, archived, trashed } = session;
	const pin = () => set([id], 'pinned', !pinned);
	// Leaders and workers have their names and places from their team.
	if (inTeam(session)) return moves([session], session).slice(trashed ? 0 : 1);
	const items: SessionAction[] = [];
	if (!trashed) items.push({ label: t('Rename'), icon: Pencil, key: 'F2', run: startRenaming });
	if (!trashed && !archived) {
		items.push({ label: pinned ? t('Unpin') : t('Pin'), icon: pinned ? PinOff : Pin, key: 'p', run: pin });
	}
	return [...items, ...moves([session], session)];
}

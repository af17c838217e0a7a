import { api, byId, type Api } from '../api/client';
import { t } from '../lang/lang.svelte';
import { confirm } from '../ui/confirm.svelte';

/** Asks first, and reports whether the project was forgotten. */
export async function forget({ id, name }: Api<'Project'>) {
	const text = t(
		'Its workers are stopped and dismissed, and its shortcuts and settings go. Its files and its chats stay, and its board returns if you add the folder again.',
	);
	if (!(await confirm({ title: t('Forget {name}?', { name }), text, action: t('Forget') }))) return false;
	await api.DELETE('/api/projects/{id}', byId(id));
	return true;
}

import { all, api, byId } from '../api/client';
import { Query } from '../api/query.svelte';
import { go } from '../frame/route.svelte';
import { t } from '../lang/lang.svelte';
import { confirm } from '../ui/confirm.svelte';
import { toast } from '../ui/toast.svelte';
import type { Automation } from './words';

export const chatsQuery = () =>
	new Query(() => all((query) => api.GET('/api/chats', { params: { query } })), 'settings');

export async function runNow({ id, name }: Automation) {
	await api.POST('/api/automations/{id}/run', byId(id));
	toast(t('Started “{name}”.', { name }));
}

export const setActive = ({ id }: Automation, active: boolean) =>
	api.POST(active ? '/api/automations/{id}/resume' : '/api/automations/{id}/pause', byId(id));

export async function remove({ id, name }: Automation) {
	const text = t('Its history and transcripts go with it. This cannot be undone.');
	if (!(await confirm({ title: t('Delete “{title}” for good?', { title: name }), text, action: t('Delete for good') })))
		return;
	go('/automations');
	await api.DELETE('/api/automations/{id}', byId(id));
}

<!-- @component What is kept of a turn that has ended, down to nothing. -->
<script lang="ts">
	import Trash from '@lucide/svelte/icons/trash-2';
	import { api, byId } from '../api/client';
	import { editOf } from '../composer/draft.svelte';
	import { t } from '../lang/lang.svelte';
	import { choices, type Retention } from '../retention/levels';
	import { confirm } from '../ui/confirm.svelte';
	import Menu from '../ui/Menu.svelte';
	import type { Conversation, Turn } from './conversation.svelte';

	let { turn, conversation }: { turn: Turn; conversation: Conversation } = $props();

	const retain = (retention: Retention) => api.PATCH('/api/runs/{id}', { ...byId(turn.run_id), body: { retention } });

	async function erase({ run_id, at }: Turn) {
		const text = t(
			'The message and its answer are erased, with the memories made from them that you have not reviewed. Changes to files stay. This cannot be undone.',
		);
		if (!(await confirm({ title: t('Delete this turn?'), text, action: t('Delete for good') }))) return;
		await api.DELETE('/api/runs/{id}', byId(run_id));
		editOf(at).forget();
	}

	const items = $derived([
		...choices(turn.retention, conversation.retention, retain),
		{ label: t('Delete this turn…'), icon: Trash, danger: true, apart: true, run: () => erase(turn) },
	]);
</script>

<Menu small label={t('What is kept of this turn')} {items} align="start" />

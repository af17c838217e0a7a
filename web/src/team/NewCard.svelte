<script lang="ts">
	import { api, byId } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import CardFields from './CardFields.svelte';

	let { project, onclose }: { project: string; onclose: () => void } = $props();
	let card = $state.raw({ title: '', spec: '' });

	const submit = () => api.POST('/api/projects/{id}/cards', { ...byId(project), body: card });
</script>

<FormDialog wide title={t('New card')} action={t('Add')} {submit} {onclose}>
	<CardFields {card} onchange={(changed) => (card = { ...card, ...changed })} />
</FormDialog>

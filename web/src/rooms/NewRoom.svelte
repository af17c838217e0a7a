<script lang="ts">
	import { api, body } from '../api/client';
	import Select from '../automations/Select.svelte';
	import { chatPath, go } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Entry from '../settings/fields/Entry.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import { projectsQuery } from '../settings/queries';
	import Seating from './Seating.svelte';

	let { onclose }: { onclose: () => void } = $props();
	let room = $state({ title: '', members: [] as string[], primary: '', project_id: '' });

	const projects = projectsQuery();

	async function create() {
		const { id } = await body(api.POST('/api/rooms', { body: { ...room, title: room.title.trim() } }));
		go(chatPath(id), { replace: true });
	}
</script>

<FormDialog title={t('New room')} action={t('Create')} disabled={room.members.length === 0} submit={create} {onclose}>
	<Entry
		label={t('Name')}
		help={t('Without one, it goes by its first message.')}
		required={false}
		maxlength={200}
		bind:value={room.title}
	/>
	<Seating bind:members={room.members} bind:primary={room.primary} />
	{#if projects.value?.length}
		<Select
			label={t('Project')}
			options={[['', t('Workspace')], ...projects.value.map(({ id, name }): [string, string] => [id, name])]}
			bind:value={room.project_id}
		/>
	{/if}
</FormDialog>

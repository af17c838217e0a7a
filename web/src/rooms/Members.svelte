<!-- @component Changes who is in a room. It sends only what was changed here, so a change made elsewhere stands. -->
<script lang="ts">
	import { untrack } from 'svelte';
	import { api, byId, type Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import Seating from './Seating.svelte';

	let { room, onclose }: { room: Api<'Room'>; onclose: () => void } = $props();

	const was = untrack(() => ({
		members: room.members.map(({ agent }) => agent),
		primary: room.members.find(({ primary }) => primary)?.agent ?? '',
	}));
	let members = $state(was.members);
	let primary = $state(was.primary);

	const save = () =>
		api.PATCH('/api/rooms/{id}', {
			...byId(room.id),
			body: {
				add: members.filter((agent) => !was.members.includes(agent)),
				remove: was.members.filter((agent) => !members.includes(agent)),
				primary: primary === was.primary ? undefined : primary,
			},
		});
</script>

<FormDialog title={t('Who is in this room')} action={t('Save')} disabled={members.length === 0} submit={save} {onclose}>
	<Seating bind:members bind:primary />
</FormDialog>

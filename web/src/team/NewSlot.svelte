<script lang="ts">
	import { untrack } from 'svelte';
	import { api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Entry from '../settings/fields/Entry.svelte';
	import Labelled from '../settings/fields/Labelled.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import { byNumber } from './board.svelte';
	import { teamOf } from './queries';
	import type { Teammate } from './tree';
	import type { Card } from './words';

	let { card, workers, onclose }: { card: Card; workers: Teammate[]; onclose: () => void } = $props();

	const team = teamOf(untrack(() => card.project_id));
	const roles = $derived(team.value?.roles ?? []);
	let worker = $state(untrack(() => (workers.find(({ card }) => !card) ?? workers[0])?.session_id ?? ''));
	let role = $state('');

	const submit = () => api.POST('/api/cards/{number}/slots', { ...byNumber(card.number), body: { worker, role } });
</script>

<FormDialog title={t('Assign a worker')} action={t('Assign')} {submit} {onclose}>
	<Labelled label={t('Worker')} help={t('It leaves any other card. It starts work only when it gets a message.')}>
		{#snippet children(control)}
			<select {...control} bind:value={worker}>
				{#each workers as { session_id, name, card } (session_id)}
					<option value={session_id}>{card ? `${name} · #${card}` : name}</option>
				{/each}
			</select>
		{/snippet}
	</Labelled>
	{#if roles.length > 0}
		<Labelled label={t('Role')}>
			{#snippet children(control)}
				<select {...control} bind:value={role}>
					<option value="">{t('The one that it has')}</option>
					{#each roles as { name } (name)}<option>{name}</option>{/each}
				</select>
			{/snippet}
		</Labelled>
	{:else}
		<Entry label={t('Role')} example={t('The one that it has')} required={false} bind:value={role} />
	{/if}
</FormDialog>

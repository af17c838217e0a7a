<script lang="ts">
	import { untrack } from 'svelte';
	import { api, byId } from '../api/client';
	import { agents } from '../api/shared';
	import { t } from '../lang/lang.svelte';
	import Labelled from '../settings/fields/Labelled.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import { nameOf } from '../sidebar/agents';
	import { tree, type Branch } from './tree';

	let { branch, onclose }: { branch: Branch; onclose: () => void } = $props();
	let agent = $state(untrack(() => branch.leader.agent));

	const submit = () =>
		api.POST('/api/projects/{id}/leader', { ...byId(branch.project.id), body: { agent } }).then(tree.refresh);
</script>

<FormDialog title={t('Replace the leader?')} action={t('Replace')} {submit} {onclose}>
	<p>
		{t(
			'A new leader starts with an empty chat, and takes over the board, the workers and the reports that wait. The old one stops, and its chat can only be read.',
		)}
	</p>
	{#if agents.value && agents.value.length > 1}
		<Labelled label={t('Agent')}>
			{#snippet children(control)}
				<select {...control} bind:value={agent}>
					{#each agents.value ?? [] as each (each.id)}<option value={each.id}>{nameOf(each)}</option>{/each}
				</select>
			{/snippet}
		</Labelled>
	{/if}
</FormDialog>

<!-- @component Starts a conversation in which the agent drafts a plan. -->
<script lang="ts">
	import { api, body, byId } from '../api/client';
	import { createSession, discardIfUnused } from '../composer/send';
	import { chatPath, go } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Labelled from '../settings/fields/Labelled.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import { projectsQuery } from '../settings/queries';

	let { onclose }: { onclose: () => void } = $props();
	const projects = projectsQuery();
	let goal = $state('');
	let project = $state('');

	async function submit() {
		const session = await createSession({ project_id: project });
		try {
			await body(api.POST('/api/sessions/{id}/plan', { ...byId(session.id), body: { goal, source: 'web' } }));
		} catch (refusal) {
			await discardIfUnused(session);
			throw refusal;
		}
		go(chatPath(session.id));
	}
</script>

<FormDialog title={t('New plan')} action={t('Draft it')} disabled={!goal.trim()} {submit} {onclose}>
	<Labelled
		label={t('Goal')}
		help={t('The agent looks around and drafts the steps. Nothing is changed until you approve them.')}
	>
		{#snippet children(control)}<textarea {...control} rows="5" bind:value={goal}></textarea>{/snippet}
	</Labelled>
	{#if projects.value?.length}
		<Labelled label={t('Where it works')}>
			{#snippet children(control)}
				<select {...control} bind:value={project}>
					<option value="">{t('Workspace')}</option>
					{#each projects.value ?? [] as { id, path } (id)}<option value={id}>{path}</option>{/each}
				</select>
			{/snippet}
		</Labelled>
	{/if}
</FormDialog>

<script lang="ts">
	import Trash from '@lucide/svelte/icons/trash';
	import { all, api, body, Problem, type Api } from '../../api/client';
	import { Query } from '../../api/query.svelte';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import IconButton from '../../ui/IconButton.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import Tick from '../fields/Tick.svelte';
	import FormDialog from '../FormDialog.svelte';
	import Item from '../Item.svelte';
	import { byName } from '../place';
	import Section from '../Section.svelte';
	import Document from './Document.svelte';

	let { destination }: { destination: Pick<Api<'Source'>, 'agent' | 'project_dir'> } = $props();
	// A run writes a draft, so one may have come whenever a run has ended.
	const drafts = new Query(
		() => all((query) => api.GET('/api/skill-drafts', { params: { query } })),
		'settings',
		'sessions',
	);
	let shown = $state<Api<'Document'>>();
	let conflict = $state(false);
	let replace = $state(false);

	async function review(name: string) {
		[shown, conflict, replace] = [await body(api.GET('/api/skill-drafts/{name}', byName(name))), false, false];
	}

	async function accept({ name, digest }: Api<'Document'>) {
		try {
			await api.POST('/api/skill-drafts/{name}/accept', { ...byName(name), body: { ...destination, digest, replace } });
		} catch (failure) {
			conflict ||= failure instanceof Problem && failure.status === 409;
			throw failure;
		}
	}

	async function drop(name: string) {
		const text = t('The draft is deleted. This cannot be undone.');
		if (!(await confirm({ title: t('Drop {name}?', { name }), text, action: t('Drop') }))) return;
		await api.DELETE('/api/skill-drafts/{name}', byName(name));
	}
</script>

{#if drafts.error || drafts.value?.length}
	<Loaded query={drafts}>
		{#snippet children(list)}
			<Section title={t('Drafts')} help={t('Written by an agent. A draft does nothing until you accept it.')}>
				{#each list as { name, description, problem } (name)}
					<Item title={name} detail={description} {problem}>
						{#snippet actions()}
							{#if !problem}<Button small onclick={() => review(name)}>{t('Review')}</Button>{/if}
							<IconButton small icon={Trash} label={t('Drop')} onclick={() => drop(name)} />
						{/snippet}
					</Item>
				{/each}
			</Section>
		{/snippet}
	</Loaded>
{/if}

{#if shown}
	{const draft = $derived(shown)}
	<FormDialog
		wide
		title={draft.name}
		action={t('Accept')}
		submit={() => accept(draft)}
		onclose={() => (shown = undefined)}
	>
		<Document skill={draft} />
		{#if conflict}<Tick label={t('Replace the skill of this name')} bind:checked={replace} />{/if}
	</FormDialog>
{/if}

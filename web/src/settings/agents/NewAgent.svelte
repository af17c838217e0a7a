<script lang="ts">
	import { all, api } from '../../api/client';
	import { Query } from '../../api/query.svelte';
	import { agentNamed, config } from '../../api/shared';
	import { go } from '../../frame/route.svelte';
	import { t } from '../../lang/lang.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import Entry from '../fields/Entry.svelte';
	import { freeName } from '../fields/names';
	import FormDialog from '../FormDialog.svelte';
	import { settingsPath } from '../place';

	let { onclose }: { onclose: () => void } = $props();
	const templates = new Query(() => all((query) => api.GET('/api/agent-templates', { params: { query } })), 'settings');
	let template = $state('');
	// Each follows what comes before it, until it is typed in.
	let typed = $state<{ name?: string; id?: string }>({});
	const name = $derived(typed.name ?? templates.value?.find(({ id }) => id === template)?.name ?? '');
	const slug = $derived(
		name
			.toLowerCase()
			.match(/[a-z0-9]+/g)
			?.join('-'),
	);
	const id = $derived(typed.id ?? freeName(slug ?? (template || 'agent'), agentNamed));

	async function create() {
		const agent = { id, name, template };
		await api.POST('/api/agents', { body: agent });
		await config.refresh();
		go(settingsPath('agents', agent.id));
	}
</script>

<FormDialog title={t('New agent')} action={t('Create')} wide submit={create} {onclose}>
	<Loaded query={templates}>
		{#snippet children(list)}
			<div role="radiogroup" aria-label={t('Start from')}>
				{#each [{ id: '', name: t('Blank'), description: t('Write its instructions yourself'), avatar: '' }, ...list] as each (each.id)}
					<label>
						<input type="radio" name="template" value={each.id} bind:group={template} />
						<span><strong>{each.name} {each.avatar}</strong><small class="soft">{each.description}</small></span>
					</label>
				{/each}
			</div>
		{/snippet}
	</Loaded>
	<Entry label={t('Name')} bind:value={() => name, (text) => (typed.name = text)} />
	<Entry
		label={t('Short name')}
		help={t('For commands and its folder: lower-case letters, digits and dashes. It cannot be changed.')}
		bind:value={() => id, (text) => (typed.id = text)}
	/>
</FormDialog>

<style>
	div {
		display: grid;
		grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr));
		gap: 8px;
	}

	label {
		display: flex;
		gap: 12px;
		align-items: center;
		padding: 8px 12px;
		border: 1px solid var(--line);
		border-radius: var(--radius);
		cursor: pointer;

		&:has(:checked) {
			border-color: var(--accent);
		}
	}

	strong {
		font-weight: 500;
	}

	small {
		display: block;
		font-size: var(--type-small);
	}
</style>

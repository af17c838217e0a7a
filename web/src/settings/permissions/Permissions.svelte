<script lang="ts">
	import { all, api, type Api } from '../../api/client';
	import { Query } from '../../api/query.svelte';
	import { agentNamed } from '../../api/shared';
	import { t } from '../../lang/lang.svelte';
	import { nameOf } from '../../sidebar/agents';
	import Empty from '../../ui/Empty.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import { settings } from '../config';
	import TextField from '../fields/TextField.svelte';
	import Page from '../Page.svelte';
	import { projectsQuery } from '../queries';
	import Section from '../Section.svelte';
	import Grant from './Grant.svelte';
	import Policy from './Policy.svelte';

	type Rule = Api<'Rule'>;

	const permissions = $derived(settings().at('permissions'));
	const projects = projectsQuery();
	const grants = new Query(async () => {
		const rules = await all((query) => api.GET('/api/rules', { params: { query } }));
		return rules.filter(({ id }) => id !== 'config.toml');
	}, 'settings');

	const reach = ({ level, owner = '' }: Rule) =>
		({
			global: t('Everywhere'),
			agent: t('For {name}', { name: nameOf(agentNamed(owner) ?? { id: owner }) }),
			project: t('In {name}', { name: projects.value?.find(({ id }) => id === owner)?.name ?? owner }),
			session: t('In one chat'),
		})[level];
</script>

<Page
	title={t('Permissions')}
	help={t('What every agent may do without asking you. An agent can have more rules of its own.')}
>
	<Section>
		<Policy policy={permissions} />
		<TextField
			setting={permissions.at('expire_after')}
			label={t('Approvals expire after')}
			help={t('Such as 72h or 30m. The run then goes on without an answer.')}
		/>
	</Section>
	<Section
		title={t('Grants')}
		help={t('What you have approved for longer than one call, and rules made with “keel rules”.')}
	>
		<Loaded query={grants}>
			{#snippet children(rules)}
				{#each rules as rule (rule.id)}
					<Grant {rule} reach={reach(rule)} />
				{:else}
					<Empty
						title={t('No grants')}
						help={t('When you allow something for a chat or for always, it is listed here.')}
					/>
				{/each}
			{/snippet}
		</Loaded>
	</Section>
</Page>

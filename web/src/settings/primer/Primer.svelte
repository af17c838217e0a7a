<script lang="ts">
	import { agentNamed, agents, defaultAgent } from '../../api/shared';
	import { go, route } from '../../frame/route.svelte';
	import { t } from '../../lang/lang.svelte';
	import { nameOf } from '../../sidebar/agents';
	import { settings } from '../config';
	import FlagField from '../fields/FlagField.svelte';
	import SwitchField from '../fields/SwitchField.svelte';
	import Page from '../Page.svelte';
	import Section from '../Section.svelte';
	import Examples from './Examples.svelte';
	import Preview from './Preview.svelte';
	import Sections from './Sections.svelte';

	const agent = $derived(agentNamed(route.query.get('agent') ?? '')?.id ?? '');
	const global = $derived(settings().at('primer'));
	const primer = $derived(agent ? settings().at('agents').at(agent).at('primer') : global);
	const subagents = $derived({
		setting: primer.at('include_subagents'),
		label: t('Beyond conversations'),
		help: t('Also gives the primer to subagents and automations.'),
	});
</script>

<Page title={t('Primer')} help={t('Instructions and example exchanges that come before every chat.')}>
	{#snippet actions()}
		<select
			aria-label={t('Whose primer')}
			bind:value={() => agent, (id) => go(route.path + (id && `?agent=${id}`), { replace: true })}
		>
			<option value="">{t('All agents')}</option>
			{#each agents.value ?? [] as { id, name } (id)}<option value={id}>{nameOf({ id, name })}</option>{/each}
		</select>
	{/snippet}
	{#key agent}
		<Sections list={primer.at('sections')} inherited={agent ? global.value?.sections : undefined} />
		<Examples list={primer.at('history')} ofAgent={!!agent} />
		<Section>
			{#if agent}<FlagField {...subagents} unset={t('As for all agents')} />{:else}<SwitchField {...subagents} />{/if}
		</Section>
		<Preview agent={agent || defaultAgent} />
	{/key}
</Page>

<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import { agents, defaultAgent } from '../../api/shared';
	import { t } from '../../lang/lang.svelte';
	import { nameOf } from '../../sidebar/agents';
	import Avatar from '../../ui/Avatar.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import Item from '../Item.svelte';
	import Page from '../Page.svelte';
	import { settingsPath, subject } from '../place';
	import Section from '../Section.svelte';
	import Missing from '../Missing.svelte';
	import { settings } from '../config';
	import Agent from './Agent.svelte';
	import FileField from './FileField.svelte';
	import NewAgent from './NewAgent.svelte';

	const id = subject();
	let adding = $state(false);
</script>

{#if id === defaultAgent || settings().value?.agents?.[id]}
	<Agent {id} />
{:else if id}
	<Missing name={id} back={settingsPath('agents')} />
{:else}
	<Page title={t('Agents')} help={t('Each has its own instructions, model, tools and permissions.')}>
		{#snippet actions()}<Button icon={Plus} onclick={() => (adding = true)}>{t('New agent')}</Button>{/snippet}
		<Loaded query={agents}>
			{#snippet children(list)}
				<Section>
					{#each list as agent (agent.id)}
						<Item title={nameOf(agent)} detail={agent.description} href={settingsPath('agents', agent.id)}>
							{#snippet lead()}<Avatar agent={agent.id} size={32} />{/snippet}
							{#snippet badges()}{#if agent.id === defaultAgent}<Badge tone="accent">
										{t('Default')}
									</Badge>{/if}{/snippet}
						</Item>
					{/each}
				</Section>
			{/snippet}
		</Loaded>
		<Section>
			<FileField
				label={t('About you')}
				help={t('Every agent is told this.')}
				placeholder={t('Your name, your work, how you like your answers…')}
			/>
		</Section>
	</Page>
{/if}

{#if adding}<NewAgent onclose={() => (adding = false)} />{/if}

<!-- @component How an automation stands, and what it does. -->
<script lang="ts">
	import { agentNamed, defaultAgent } from '../api/shared';
	import { chatPath } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import { chatsQuery } from './actions';
	import Active from './Active.svelte';
	import { destinationOf, line, nextOf, stateOf, type Automation } from './words';

	let { automation }: { automation: Automation } = $props();
	const { text, prompt, quiet, check, to, agent, model, dir, grants } = $derived(automation);
	const standing = $derived(stateOf(automation));
	const chats = chatsQuery();
	const runsAs = $derived(line(agent && agent !== defaultAgent && (agentNamed(agent)?.name || agent), model, dir));
</script>

<dl>
	<dt>{t('Status')}</dt>
	<dd class="state">
		<span>
			{#if standing}<Badge tone={standing.tone}>{standing.label}</Badge>{/if}
			{nextOf(automation) || (standing ? '' : t('Waiting for its webhook'))}
		</span>
		<Active {automation} />
	</dd>
	{#if check}
		<dt>{t('Check first')}</dt>
		<dd class="typed"><code>{check}</code></dd>
	{/if}
	<dt>{prompt ? t('Instructions') : t('Message')}</dt>
	<dd class="typed">{prompt || text}</dd>
	<dt>{t('Deliver to')}</dt>
	<dd>
		{#if to?.startsWith('session:')}<a href={chatPath(to.replace('session:', ''))}>
				{destinationOf(to)}
			</a>{:else}{destinationOf(to, chats.value)}{/if}
		{#if quiet}<span class="soft">· {t('Only when there is something to say')}</span>{/if}
	</dd>
	{#if runsAs}
		<dt>{t('Runs with')}</dt>
		<dd>{runsAs}</dd>
	{/if}
	{#if grants?.length}
		<dt>{t('Allowed without asking')}</dt>
		<dd class="typed"><code>{grants.join('\n')}</code></dd>
	{/if}
</dl>

<style>
	dl {
		display: grid;
		grid-template-columns: fit-content(30%) minmax(0, 1fr);
		gap: 12px min(32px, 4vw);
		padding: 14px 16px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		overflow-wrap: break-word;
	}

	dt {
		color: var(--ink-soft);
	}

	.state {
		display: flex;
		gap: 8px;
		justify-content: space-between;
	}

	.typed {
		white-space: pre-wrap;
	}
</style>

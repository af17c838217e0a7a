<!-- @component The fields that choose a room's members and its primary. -->
<script lang="ts">
	import { untrack } from 'svelte';
	import { agentNamed, agents } from '../api/shared';
	import Select from '../automations/Select.svelte';
	import { t } from '../lang/lang.svelte';
	import Avatar from '../ui/Avatar.svelte';
	import { called } from './words';

	let { members = $bindable(), primary = $bindable() }: { members: string[]; primary: string } = $props();

	/** A member whose agent is gone is listed too, so that it can be taken out. */
	const seated = untrack(() => [...members]);
	const offered = $derived([...new Set([...(agents.value ?? []).map(({ id }) => id), ...seated])]);

	function toggle(agent: string) {
		members = members.includes(agent) ? members.filter((other) => other !== agent) : [...members, agent];
		if (!members.includes(primary)) primary = members[0] ?? '';
	}
</script>

<fieldset>
	<legend>{t('Members')}</legend>
	<div class="agents">
		{#each offered as agent (agent)}
			{const profile = $derived(agentNamed(agent))}
			<label>
				<input
					type="checkbox"
					aria-label={called(agent)}
					checked={members.includes(agent)}
					onchange={() => toggle(agent)}
				/>
				<Avatar {agent} size={24} />
				<strong class="truncate">{called(agent)}</strong>
				<span class="soft truncate">{profile ? profile.description : t('This agent has been removed.')}</span>
			</label>
		{/each}
	</div>
	<a href="/settings/agents">{t('Make another agent')}</a>
</fieldset>
{#if members.length > 1}
	<Select
		label={t('Primary')}
		help={t('It answers when you mention nobody and reply to nobody.')}
		options={members.map((agent): [string, string] => [agent, called(agent)])}
		bind:value={primary}
	/>
{/if}

<style>
	fieldset {
		min-width: 0;
		margin: 0;
		padding: 0;
		border: 0;
	}

	legend {
		margin-bottom: 6px;
		padding: 0;
		font-weight: 500;
	}

	.agents {
		max-height: 16rem;
		margin-bottom: 6px;
		overflow-y: auto;
		border: 1px solid var(--line);
		border-radius: var(--radius);
	}

	label {
		display: flex;
		gap: 8px;
		align-items: center;
		padding: 8px 12px;
		cursor: pointer;

		&:hover {
			background: var(--hover);
		}
	}

	input {
		flex: none;
	}

	strong {
		font-weight: 500;
	}

	span {
		flex: 1;
	}

	span,
	a {
		font-size: var(--type-small);
	}
</style>

<!-- @component The mode and rules of all agents, or those that one adds. -->
<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import { confirm } from '../../ui/confirm.svelte';
	import type { Table } from '../config';
	import ChoiceField from '../fields/ChoiceField.svelte';
	import ListField from '../fields/ListField.svelte';
	import type { Setting } from '../fields/setting';

	type Policy = NonNullable<Table<'agents'>['permissions']>;
	type Mode = NonNullable<Policy['mode']>;

	/** An agent has the inherited mode unless it has its own. */
	let { policy, inherited }: { policy: Setting<Policy>; inherited?: Mode } = $props();

	const modes: Record<Mode, { label: string; help: string }> = $derived({
		'read-only': { label: t('Read-only'), help: t('It can look, and change nothing.') },
		ask: { label: t('Ask first'), help: t('It asks before every change and every command.') },
		auto: { label: t('Auto'), help: t('It works freely in its folder, and asks to go beyond.') },
		full: { label: t('Full access'), help: t('It never asks, and runs commands outside the sandbox.') },
	});
	const mode = $derived(policy.at('mode'));
	const inForce = $derived(mode.value ?? inherited ?? mode.usual);
	const isFull = (chosen?: Mode) => (chosen ?? inherited) === 'full';

	const allow = async (chosen?: Mode) =>
		!isFull(chosen) ||
		confirm({
			title: t('Give new chats full access?'),
			text: t('The agent will run commands outside the sandbox, with all your rights, and never ask.'),
			action: t('Give full access'),
		});
</script>

<ChoiceField
	setting={mode}
	label={t('Mode of new chats')}
	help={inForce ? modes[inForce].help : ''}
	unset={inherited && t('As for all agents')}
	options={(Object.keys(modes) as Mode[]).map((value) => ({ value, label: modes[value].label }))}
	{allow}
	save={(chosen) => mode.save(chosen, { confirm_full: isFull(chosen) })}
/>
<ListField
	setting={policy.at('allow_hosts')}
	example="github.com"
	label={t('Allowed hosts')}
	help={t('Commands can connect to these without asking. *.example.com covers its subdomains.')}
/>
<ListField
	setting={policy.at('allow')}
	example="read:~/notes"
	label={t('Always allow')}
	help={t(
		'Each rule is read:PATH, write:PATH, net:HOST, secret:NAME, run:COMMAND, host:COMMAND or tool:NAME; for sites, act:, send:, fill: or script: with a host.',
	)}
/>
<ListField
	setting={policy.at('deny')}
	example="run:git push"
	label={t('Never allow')}
	help={t('Written the same way. These outrank every other rule, approval and mode.')}
/>

<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import { settings } from './config';
	import KeyField from './fields/KeyField.svelte';
	import NumberField from './fields/NumberField.svelte';
	import Page from './Page.svelte';
	import Section from './Section.svelte';

	const budget = $derived(settings().at('budget'));
	const team = $derived(settings().at('team'));
	const database = $derived(settings().at('database'));
	const placeholder = $derived(t('No limit'));
</script>

<Page
	title={t('Limits')}
	help={t('A run that reaches a limit gives a last reply and ends. Empty a field for its default.')}
>
	<Section title={t('Each day')} help={t('For all chats together, since midnight on Keel’s machine.')}>
		<NumberField
			setting={budget.at('daily_dollars')}
			{placeholder}
			label={t('Dollars a day')}
			help={t('In US dollars, at list prices. A model with no price counts as free.')}
		/>
		<NumberField
			setting={budget.at('daily_tokens')}
			{placeholder}
			label={t('Tokens a day')}
			help={t('In and out, cached ones too.')}
		/>
	</Section>
	<Section title={t('Each run')} help={t('A run is the work from one message to its answer.')}>
		<NumberField
			setting={budget.at('dollars')}
			{placeholder}
			label={t('Dollars a run')}
			help={t('Checked between requests, so a run can go a little over.')}
		/>
		<NumberField
			setting={budget.at('tokens')}
			{placeholder}
			label={t('Tokens a run')}
			help={t('In and out, cached ones too.')}
		/>
		<NumberField
			setting={budget.at('steps')}
			label={t('Steps a run')}
			help={t('How many times the model may reply.')}
		/>
		<NumberField
			setting={budget.at('minutes')}
			label={t('Minutes a run')}
			help={t('Time spent working. Waiting for you does not count.')}
		/>
		<NumberField
			setting={budget.at('failures')}
			label={t('Failures in a row')}
			help={t('Steps in which every tool call failed.')}
		/>
		<NumberField
			setting={budget.at('repeats')}
			label={t('Repeated calls')}
			help={t('The same call with the same result, and nothing new between.')}
		/>
	</Section>
	<Section title={t('Subagents')} help={t('What they spend counts against the run that started them.')}>
		<NumberField
			setting={budget.at('subagents')}
			label={t('Subagents a run')}
			help={t('Each of them may start a quarter as many.')}
		/>
		<NumberField
			setting={budget.at('subagent_depth')}
			label={t('Levels of subagents')}
			help={t('With 1, a subagent starts none of its own.')}
		/>
		<NumberField
			setting={budget.at('subagent_minutes')}
			label={t('Minutes a subagent')}
			help={t('Unless the agent gives it another time.')}
		/>
	</Section>
	<Section title={t('Each team')} help={t('What a project’s leader and workers may do by themselves.')}>
		<NumberField setting={team.at('workers')} label={t('Workers a project')} help={t('A dismissed one makes room.')} />
		<NumberField
			setting={team.at('rounds')}
			label={t('Rounds without you')}
			help={t('Turns in which a leader may give out work before you write again.')}
		/>
		<NumberField
			setting={team.at('silent_minutes')}
			label={t('Minutes of silence')}
			help={t('Then you and the leader are told. Waiting for you does not count.')}
		/>
	</Section>
	<Section folded title={t('Cluster')} help={t('For several machines on PostgreSQL. Each reads these as it starts.')}>
		<KeyField
			setting={database.at('url')}
			label={t('Database URL')}
			help={t('To take your data along, leave this and run keel migrate --to URL.')}
		/>
		<NumberField
			setting={database.at('runs')}
			label={t('Runs a node')}
			help={t('More wait for any node that has room.')}
		/>
		<NumberField
			setting={database.at('drain_seconds')}
			label={t('Seconds to finish')}
			help={t('For the steps in progress when a node is stopped.')}
		/>
	</Section>
</Page>

<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import Trash from '@lucide/svelte/icons/trash';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import Empty from '../../ui/Empty.svelte';
	import IconButton from '../../ui/IconButton.svelte';
	import type { Config } from '../config';
	import Entry from '../fields/Entry.svelte';
	import { append, remove } from '../fields/lists';
	import Reorder from '../fields/Reorder.svelte';
	import type { Setting } from '../fields/setting';
	import TextField from '../fields/TextField.svelte';
	import FormDialog from '../FormDialog.svelte';
	import Item from '../Item.svelte';
	import Section from '../Section.svelte';
	import Enabled from './Enabled.svelte';

	let { list, ofAgent }: { list: Setting<NonNullable<NonNullable<Config['primer']>['history']>>; ofAgent: boolean } =
		$props();
	let adding = $state(false);
	let form = $state({ user: '', assistant: '' });
</script>

<Section title={t('Examples')} help={t('The model is shown these as if they had taken place.')}>
	{#snippet actions()}
		<Button small icon={Plus} onclick={() => ([adding, form] = [true, { user: '', assistant: '' }])}>
			{t('Add an example')}
		</Button>
	{/snippet}
	{#each list.value ?? [] as { user = '', assistant }, index (index)}
		{const name = $derived(user.length > 80 ? `${user.slice(0, 80)}…` : user)}
		<Item title={name} detail={assistant}>
			{#snippet actions()}
				<Reorder {list} {index} {name} />
				<IconButton small icon={Trash} label={t('Remove {name}', { name })} onclick={() => remove(list, index)} />
				<Enabled setting={list.at(index).at('enabled')} {name} />
			{/snippet}
			<TextField
				long
				setting={list.at(index).at('user')}
				label={t('You say')}
				help={t('A message that you might send.')}
			/>
			<TextField
				long
				setting={list.at(index).at('assistant')}
				label={t('It answers')}
				help={t('The answer that you would like.')}
			/>
		</Item>
	{:else}
		{#if !ofAgent}
			<Empty title={t('No examples')} help={t('Add one to show the tone and form that you want.')} />
		{:else if list.value}
			<Empty title={t('No examples')} help={t('This agent is not shown those for all agents either.')}>
				{#snippet action()}<Button small onclick={() => list.save(undefined)}>
						{t('Use the shared ones')}
					</Button>{/snippet}
			</Empty>
		{:else}
			<Empty title={t('As for all agents')} help={t('Examples of its own replace the shared ones.')}>
				{#snippet action()}<Button small onclick={() => list.save([])}>{t('Use no examples')}</Button>{/snippet}
			</Empty>
		{/if}
	{/each}
</Section>

{#if adding}
	<FormDialog
		title={t('Add an example')}
		action={t('Add')}
		submit={() => append(list, { ...form })}
		onclose={() => (adding = false)}
	>
		<Entry label={t('You say')} rows={3} bind:value={form.user} />
		<Entry label={t('It answers')} rows={3} bind:value={form.assistant} />
	</FormDialog>
{/if}

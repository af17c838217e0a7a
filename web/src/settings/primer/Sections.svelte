<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import Trash from '@lucide/svelte/icons/trash';
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import Empty from '../../ui/Empty.svelte';
	import IconButton from '../../ui/IconButton.svelte';
	import type { Config } from '../config';
	import Entry from '../fields/Entry.svelte';
	import { append, remove } from '../fields/lists';
	import NumberField from '../fields/NumberField.svelte';
	import type { Setting } from '../fields/setting';
	import TextField from '../fields/TextField.svelte';
	import FormDialog from '../FormDialog.svelte';
	import Item from '../Item.svelte';
	import Section from '../Section.svelte';
	import Enabled from './Enabled.svelte';

	type Sections = NonNullable<NonNullable<Config['primer']>['sections']>;

	let { list, inherited = [] }: { list: Setting<Sections>; inherited?: Sections } = $props();
	let adding = $state(false);
	let form = $state({ name: '', text: '' });

	/** Its own, each with its place in the list, among those that it inherits. */
	const rows = $derived(
		[
			...inherited
				.filter(({ name }) => !list.value?.some((own) => own.name === name))
				.map((section) => ({ section, index: -1 })),
			...(list.value ?? []).map((section, index) => ({ section, index })),
		].sort((a, b) => (a.section.order ?? 0) - (b.section.order ?? 0)),
	);

	const add = () => append(list, { ...form, order: (rows.at(-1)?.section.order ?? 0) + 10 });
</script>

<Section title={t('Sections')} help={t('Added to the system prompt, in this order.')}>
	{#snippet actions()}
		<Button small icon={Plus} onclick={() => ([adding, form] = [true, { name: '', text: '' }])}>
			{t('Add a section')}
		</Button>
	{/snippet}
	{#each rows as { section, index } (index < 0 ? section.name : index)}
		{const name = $derived(section.name ?? '')}
		{#if index < 0}
			<Item title={name} detail={section.text}>
				{#snippet badges()}<Badge>{section.enabled === false ? t('Off') : t('All agents')}</Badge>{/snippet}
				{#snippet actions()}<Button small onclick={() => append(list, section)}>{t('Override')}</Button>{/snippet}
			</Item>
		{:else}
			{const own = $derived(list.at(index))}
			<Item title={name} detail={section.text}>
				{#snippet actions()}
					<IconButton small icon={Trash} label={t('Remove {name}', { name })} onclick={() => remove(list, index)} />
					<Enabled setting={own.at('enabled')} {name} />
				{/snippet}
				<TextField long setting={own.at('text')} label={t('Text')} help={t('What the model is told.')} />
				<TextField
					setting={own.at('name')}
					label={t('Name')}
					help={t('An agent’s section replaces the shared one of its name.')}
				/>
				<NumberField
					setting={own.at('order')}
					label={t('Order')}
					help={t('The lowest number comes first.')}
					placeholder="0"
				/>
			</Item>
		{/if}
	{:else}
		<Empty title={t('No sections')} help={t('Add one for a standing instruction, such as “Be brief.”')} />
	{/each}
</Section>

{#if adding}
	<FormDialog title={t('Add a section')} action={t('Add')} submit={add} onclose={() => (adding = false)}>
		<Entry label={t('Name')} bind:value={form.name} />
		<Entry label={t('Text')} rows={5} bind:value={form.text} />
	</FormDialog>
{/if}

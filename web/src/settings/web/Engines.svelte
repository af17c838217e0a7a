<script lang="ts">
	import { api, body } from '../../api/client';
	import { duration } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import { settings } from '../config';
	import KeyField from '../fields/KeyField.svelte';
	import Lines from '../fields/Lines.svelte';
	import { append } from '../fields/lists';
	import Row from '../fields/Row.svelte';
	import { Saving } from '../fields/saving.svelte';
	import TestRow from '../fields/TestRow.svelte';
	import TextField from '../fields/TextField.svelte';
	import Item from '../Item.svelte';
	import Section from '../Section.svelte';

	const engines = $derived([
		{ name: 'searxng', title: 'SearXNG', keyed: false, needs: t('Needs the address of your server') },
		{ name: 'brave', title: 'Brave', keyed: true, needs: t('Needs a key') },
		{ name: 'tavily', title: 'Tavily', keyed: true, needs: t('Needs a key') },
		{ name: 'exa', title: 'Exa', keyed: true, needs: t('Needs a key') },
		{ name: 'bocha', title: t('Bocha'), keyed: true, needs: t('Needs a key') },
		{ name: 'duckduckgo', title: 'DuckDuckGo', keyed: false, needs: t('Needs no setting up') },
	] as const);
	const web = $derived(settings().at('web'));
	const order = $derived(web.at('search'));
	const saving = new Saving();

	async function test({ name, title }: (typeof engines)[number]) {
		const { error, findings, milliseconds } = await body(
			api.POST('/api/web/test', { body: { engine: name, query: t('weather') } }),
		);
		const [page, time] = [findings?.[0]?.title, duration(milliseconds)];
		if (page === undefined) return { error: error ?? t('It answered, but found nothing.'), success: '' };
		return { success: t('{name} found “{page}” in {time}.', { name: title, page, time }) };
	}
</script>

<Section title={t('Search engines')}>
	<Row
		label={t('Order')}
		help={t('The next is tried when one fails. With none chosen, it is those below that are set up.')}
		{saving}
		key={order.key}
		stacked={!!order.value}
	>
		{#snippet children(control)}
			<Lines list={order} ordered />
			<select {...control} bind:value={() => '', (name) => saving.run(() => append(order, name))}>
				<option value="">{t('Add an engine…')}</option>
				{#each engines.filter(({ name }) => !order.value?.includes(name)) as { name, title } (name)}
					<option value={name}>{title}</option>
				{/each}
			</select>
		{/snippet}
	</Row>
	{#each engines as engine (engine.name)}
		{const table = $derived(web.at('engines').at(engine.name))}
		{const isSetUp = $derived(engine.keyed ? table.value?.api_key : table.value?.base_url)}
		<Item title={engine.title} detail={isSetUp ? t('Is set up') : engine.needs}>
			{#if engine.keyed}<KeyField
					setting={table.at('api_key')}
					label={t('API key')}
					help={t('It is saved among your secrets.')}
				/>{/if}
			<TextField
				setting={table.at('base_url')}
				label={t('Address')}
				help={t('Where searches are sent.')}
				placeholder={engine.name === 'searxng' ? 'http://127.0.0.1:8888' : t('The usual one')}
			/>
			<TestRow label={t('Test this engine')} help={t('Sends it one search.')} test={() => test(engine)} />
		</Item>
	{/each}
</Section>

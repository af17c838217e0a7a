<!-- @component The rules go by their keys, as in the manual. Their choices come from the API's description. -->
<script lang="ts">
	import { request } from '../../api/client';
	import { Query } from '../../api/query.svelte';
	import { t } from '../../lang/lang.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import type { Table } from '../config';
	import ChoiceField from '../fields/ChoiceField.svelte';
	import NumberField from '../fields/NumberField.svelte';
	import type { Setting } from '../fields/setting';
	import TextField from '../fields/TextField.svelte';

	type Rules = NonNullable<Table<'providers'>['rules']>;
	type Chosen = Exclude<keyof Rules, 'max_images' | 'session_header'>;

	let { setting }: { setting: Setting<Rules> } = $props();

	const schemas = new Query<Record<Chosen, { enum: NonNullable<Rules[Chosen]>[] }>>(async () => {
		const { components } = await (await request('/api/openapi.json')).json();
		return components.schemas.Config.properties.providers.additionalProperties.properties.rules.properties;
	});

	const helps: Record<Chosen, string> = $derived({
		thinking: t('How a thinking level is sent.'),
		least_effort: t('What the level “off” is sent as.'),
		medium_effort: t('What the level “medium” is sent as.'),
		reasoning: t('Whether and how earlier reasoning is sent back.'),
		think_tags: t('Where reasoning is looked for inside a reply’s text.'),
		output_field: t('The name of the field that limits a reply.'),
		stream_usage: t('Whether to ask for token counts in the stream.'),
		call_ids: t('Which of the model’s call ids go back unchanged.'),
		after_results: t('The role that may follow tool results.'),
		no_tools: t('How a last reply is kept from calling tools.'),
		cache: t('What the prompt cache needs from a request.'),
		result_images: t('Where the images of a tool result go.'),
		image_types: t('The image formats that the model reads.'),
		insufficient_quota: t('What the error code of this name means.'),
	});
</script>

<Loaded query={schemas}>
	{#snippet children(schema)}
		{#each Object.keys(helps) as Chosen[] as key (key)}
			<ChoiceField
				setting={setting.at(key)}
				label={key}
				help={helps[key]}
				unset={t('Automatic')}
				options={schema[key].enum.map((value) => ({ value, label: value }))}
			/>
		{/each}
		<NumberField
			setting={setting.at('max_images')}
			label={'max_images' satisfies keyof Rules}
			help={t('The most images in one request.')}
		/>
		<TextField
			setting={setting.at('session_header')}
			label={'session_header' satisfies keyof Rules}
			help={t('A header that carries the chat’s id.')}
			placeholder={t('Default')}
		/>
	{/snippet}
</Loaded>

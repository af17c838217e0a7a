<script lang="ts">
	import Row, { type Words } from '../fields/Row.svelte';
	import { Saving } from '../fields/saving.svelte';
	import type { Setting } from '../fields/setting';
	import ModelSelect from './ModelSelect.svelte';
	import { modelNames } from './offered.svelte';

	let { setting, unset, ...words }: Words & { setting: Setting<string>; unset?: string } = $props();
	const saving = new Saving();
	const choose = (name: string) => saving.run(() => setting.save(name || undefined));
</script>

<Row {...words} {saving} key={setting.key}>
	{#snippet children(control)}
		<ModelSelect
			{...control}
			names={modelNames()}
			value={setting.value ?? ''}
			example="provider/model"
			{unset}
			{choose}
		/>
	{/snippet}
</Row>

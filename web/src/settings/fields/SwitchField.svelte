<script lang="ts">
	import Row, { type Words } from './Row.svelte';
	import { Saving } from './saving.svelte';
	import type { Setting } from './setting';
	import Toggle from './Toggle.svelte';

	let { setting, ...words }: Words & { setting: Setting<boolean> } = $props();
	const saving = new Saving();
</script>

<Row {...words} {saving} key={setting.key}>
	{#snippet children(control)}
		<Toggle
			{...control}
			on={setting.value ?? setting.usual ?? false}
			set={(on) => saving.run(() => setting.save(on))}
		/>
	{/snippet}
</Row>

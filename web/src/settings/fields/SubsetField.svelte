<!-- @component All of something, now and later, or only those that are ticked. -->
<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import Row, { type Words } from './Row.svelte';
	import { Saving } from './saving.svelte';
	import type { Setting } from './setting';

	let { setting, known, ...words }: Words & { setting: Setting<string[]>; known: string[] } = $props();
	const saving = new Saving();
	// A refused change must show as undone, so the controls follow this and not only the setting.
	let shown = $derived(setting.value);
	const names = $derived([...new Set([...known, ...(shown ?? [])])]);

	async function save(only: string[] | undefined) {
		shown = only;
		if (!(await saving.run(() => setting.save(only)))) shown = setting.value;
	}

	const tick = (name: string, on: boolean) =>
		save(names.filter((each) => (each === name ? on : shown?.includes(each))));
</script>

<div>
	<Row {...words} {saving} key={setting.key}>
		{#snippet children(control)}
			<select
				{...control}
				bind:value={() => (shown ? 'some' : 'all'), (which) => save(which === 'all' ? undefined : known)}
			>
				<option value="all">{t('All of them')}</option>
				<option value="some">{names.length > 0 ? t('Only those I choose') : t('None')}</option>
			</select>
		{/snippet}
	</Row>
	{#if shown && names.length > 0}
		<div class="names" role="group" aria-label={words.label}>
			{#each names as name (name)}
				<label>
					<input type="checkbox" bind:checked={() => !!shown?.includes(name), (on) => tick(name, on)} />
					<code class="truncate" title={name}>{name}</code>
				</label>
			{/each}
		</div>
	{/if}
</div>

<style>
	.names {
		display: grid;
		grid-template-columns: repeat(auto-fill, minmax(8.5rem, 1fr));
		gap: 0 12px;
		padding: 0 16px 12px;
	}

	label {
		display: flex;
		gap: 8px;
		align-items: center;
		height: var(--control-small);
	}
</style>

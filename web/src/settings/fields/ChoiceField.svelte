<script lang="ts" generics="Value extends string">
	import Row, { type Words } from './Row.svelte';
	import { Saving } from './saving.svelte';
	import type { Setting } from './setting';

	interface Props extends Words {
		setting: Setting<Value>;
		options: { value: Value; label: string }[];
		/** The name of making no choice, if that is one. */
		unset?: string;
		/** Asks before a choice is saved, and says whether to go on. */
		allow?: (value: Value | undefined) => Promise<boolean>;
		save?: (value: Value | undefined) => Promise<unknown>;
	}

	let { setting, options, unset, allow, save, ...words }: Props = $props();
	const saving = new Saving();
	let chosen = $state<Value | ''>();

	async function choose(value: Value | '') {
		chosen = value;
		if ((await allow?.(value || undefined)) ?? true) await saving.run(() => (save ?? setting.save)(value || undefined));
		chosen = undefined;
	}
</script>

<Row {...words} {saving} key={setting.key}>
	{#snippet children(control)}
		<select {...control} bind:value={() => chosen ?? setting.value ?? setting.usual ?? '', choose}>
			{#if unset}<option value="">{unset}</option>{/if}
			{#each options as { value, label } (value)}<option {value}>{label}</option>{/each}
		</select>
	{/snippet}
</Row>

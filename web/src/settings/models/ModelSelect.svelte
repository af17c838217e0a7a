<!-- @component A list of models. A provider may list none, or not all, so any other can be typed. -->
<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import { composing } from '../../ui/keys';
	import type { Control } from '../fields/Row.svelte';

	interface Props extends Control {
		names: string[];
		value: string;
		/** The name of making no choice, if that is one. */
		unset?: string;
		example: string;
		/** Returning false keeps what was typed. */
		choose: (name: string) => unknown;
	}

	let { names, value, unset, example, choose, ...control }: Props = $props();
	const other = ' ';
	let typed = $state<string>();
	let picked = $state<string>();

	async function pick(name: string) {
		if (name === other) return void (typed = '');
		await choose((picked = name));
		picked = undefined;
	}

	async function commit() {
		const name = typed?.trim();
		if (!name || (await choose(name)) !== false) typed = undefined;
	}

	function onkeydown(event: KeyboardEvent) {
		if (composing(event) || !['Enter', 'Escape'].includes(event.key)) return;
		event.preventDefault();
		if (event.key === 'Escape') typed = '';
		void commit().then(() => document.getElementById(control.id)?.focus());
	}
</script>

{#if typed === undefined}
	<select {...control} bind:value={() => picked ?? value, pick}>
		{#if unset || !value}<option value="" disabled={!unset}>{unset ?? t('Choose a model')}</option>{/if}
		{#each new Set(value && !names.includes(value) ? [value, ...names] : names) as name (name)}<option value={name}>
				{name}
			</option>{/each}
		<option value={other}>{t('Type a name…')}</option>
	</select>
{:else}
	<input
		{...control}
		placeholder={example}
		autocapitalize="off"
		spellcheck="false"
		bind:value={typed}
		onblur={commit}
		{onkeydown}
		{@attach (input) => input.focus()}
	/>
{/if}

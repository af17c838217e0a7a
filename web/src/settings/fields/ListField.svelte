<script lang="ts">
	import type { HTMLInputAttributes } from 'svelte/elements';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import { composing } from '../../ui/keys';
	import Lines from './Lines.svelte';
	import { append } from './lists';
	import Row, { type Words } from './Row.svelte';
	import { Saving } from './saving.svelte';
	import type { Setting } from './setting';

	interface Props extends Words {
		setting: Setting<string[]>;
		/** What an item looks like. */
		example?: string;
		type?: HTMLInputAttributes['type'];
	}

	let { setting, example, type, ...words }: Props = $props();
	const saving = new Saving();
	let typed = $state('');

	async function add() {
		const [sent, item] = [typed, typed.trim()];
		if (!item || saving.busy) return;
		const added = setting.value?.includes(item) || (await saving.run(() => append(setting, item)));
		if (added && typed.startsWith(sent)) typed = typed.slice(sent.length); // The next may have been begun.
	}
</script>

<Row {...words} {saving} key={setting.key} stacked>
	{#snippet children(control)}
		<Lines list={setting} />
		<input
			{...control}
			{type}
			placeholder={example && t('Such as {example}', { example })}
			autocomplete="off"
			autocapitalize="off"
			spellcheck="false"
			bind:value={typed}
			oninput={() => (saving.error = '')}
			onkeydown={(event) => event.key === 'Enter' && !composing(event) && add()}
		/>
		<Button disabled={!typed.trim()} onclick={add}>{t('Add')}</Button>
	{/snippet}
</Row>

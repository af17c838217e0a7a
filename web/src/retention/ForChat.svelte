<!-- @component Chooses what is kept of a whole chat. -->
<script lang="ts">
	import { untrack } from 'svelte';
	import { t } from '../lang/lang.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import { retentions, withholds, wordsFor, type Retention } from './levels';

	interface Props {
		retention: Retention;
		/** Whether the chat exists, and so may have turns. */
		begun: boolean;
		onchoose: (changed: { retention: Retention }) => unknown;
		onclose: () => void;
	}

	let { retention, begun, onchoose, onclose }: Props = $props();
	let chosen = $state(untrack(() => retention));
	const name = $props.id();
</script>

<FormDialog
	title={t('What is kept of this chat')}
	action={t('Save')}
	submit={async () => onchoose({ retention: chosen })}
	{onclose}
>
	{#each retentions as value (value)}
		{const { label, help } = $derived(wordsFor(value))}
		<label>
			<input type="radio" {name} {value} bind:group={chosen} />
			<span>{label}<small class="soft">{help}</small></span>
		</label>
	{/each}
	{#if begun}
		<p class="soft">
			{withholds(chosen)
				? t('It holds for the earlier turns too. Memories made from them are deleted, unless you have reviewed them.')
				: t('A turn that was sent with a stricter choice keeps that. Its own menu changes it.')}
		</p>
	{/if}
</FormDialog>

<style>
	label {
		display: flex;
		gap: 10px;
		font-weight: 500;
		cursor: pointer;
	}

	input {
		margin-top: 2px;
	}

	small,
	p {
		display: block;
		font-size: var(--type-small);
		font-weight: 400;
	}
</style>

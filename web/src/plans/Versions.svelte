<!-- @component A plan's earlier versions. -->
<script lang="ts">
	import { all, api, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Dialog from '../ui/Dialog.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Terms from './Terms.svelte';

	interface Props {
		id: string;
		/** Set if the plan can be edited now. */
		onreuse?: (version: Api<'Edition'>) => void;
		onclose: () => void;
	}

	let { id, onreuse, onclose }: Props = $props();
	const versions = new Query(
		() => all((query) => api.GET('/api/plans/{id}/versions', { params: { path: { id }, query } })),
		'work',
	);
	let chosen = $state<number>();

	function nameOf({ number, by, at }: Api<'PastEdition'>) {
		const blanks = { number, time: dateTime(at) };
		return by === 'user'
			? t('Version {number}, by you, {time}', blanks)
			: t('Version {number}, by the agent, {time}', blanks);
	}
</script>

<Dialog title={t('Versions')} wide {onclose}>
	<Loaded query={versions}>
		{#snippet children(each)}
			{const shown = $derived(each.find(({ number }) => number === chosen) ?? each[0])}
			{#if shown}
				<div>
					<select aria-label={t('Versions')} bind:value={() => shown.number, (number) => (chosen = number)}>
						{#each each as version (version.number)}<option value={version.number}>{nameOf(version)}</option>{/each}
					</select>
					{#if onreuse}<Button onclick={() => onreuse(shown)}>{t('Edit from this version')}</Button>{/if}
				</div>
				<h3>{shown.terms.title}</h3>
				<Terms terms={shown.terms} />
			{/if}
		{/snippet}
	</Loaded>
</Dialog>

<style>
	div {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
	}

	select {
		max-width: 100%;
	}

	h3 {
		margin: 16px 0 8px;
	}
</style>

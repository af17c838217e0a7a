<script lang="ts">
	import X from '@lucide/svelte/icons/x';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { moves } from './actions';
	import type { Selection } from './selection.svelte';
	import type { Place } from './shelf.svelte';

	let { selection, place, listed }: { selection: Selection; place: Place; listed: number } = $props();

	const count = $derived(selection.sessions.length);
	const where = $derived({ archived: place === 'archive', trashed: place === 'trash' });
</script>

<div role="group" aria-label={t('Selected chats')}>
	<input
		type="checkbox"
		aria-label={t('Select all that are listed')}
		checked={count > 0 && count === listed}
		indeterminate={count > 0 && count < listed}
		onchange={(event) => selection.setAll(event.currentTarget.checked)}
	/>
	<span aria-live="polite">{t('{count} selected', { count })}</span>
	{#each moves(selection.sessions, where) as { label, icon, run } (label)}
		<IconButton {label} {icon} disabled={count === 0} onclick={async () => (await run()) && selection.close()} />
	{/each}
	<IconButton icon={X} label={t('Stop selecting')} onclick={() => selection.close()} />
</div>

<style>
	div {
		display: flex;
		flex: none;
		align-items: center;
		margin: 8px;
		padding: 4px 4px 4px 7px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		background: var(--surface-raised);
		box-shadow: var(--shadow-low);
	}

	span {
		flex: 1;
		padding-left: 8px;
		font-size: var(--type-small);
		font-weight: 500;
	}
</style>

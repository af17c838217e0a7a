<script lang="ts">
	import { actions } from '../frame/actions.svelte';
	import { t } from '../lang/lang.svelte';
	import Dialog from '../ui/Dialog.svelte';
	import Keys from './Keys.svelte';

	let { onclose }: { onclose: () => void } = $props();

	const groups = $derived([
		{ heading: t('On this page'), shortcuts: [{ label: t('Command palette'), keys: 'mod+k' }, ...actions()] },
		{
			heading: t('On a chat in the sidebar'),
			shortcuts: [
				{ label: t('Move between chats'), keys: 'arrowup+arrowdown' },
				{ label: t('Rename'), keys: 'F2' },
				{ label: t('Pin or unpin'), keys: 'p' },
				{ label: t('Archive or bring back'), keys: 'e' },
				{ label: t('Move to trash'), keys: 'Delete' },
				{ label: t('Select several'), keys: 'x' },
				{ label: t('Undo the last move'), keys: 'z' },
			],
		},
	]);
</script>

<Dialog title={t('Keyboard shortcuts')} {onclose}>
	{#each groups as { heading, shortcuts } (heading)}
		<h3 class="soft">{heading}</h3>
		<dl>
			{#each shortcuts as { label, keys }, index (index)}
				{#if keys}
					<dt>{label}</dt>
					<dd><Keys {keys} /></dd>
				{/if}
			{/each}
		</dl>
	{/each}
</Dialog>

<style>
	h3 {
		margin: 8px 0;
		font-size: var(--type-caption);
		font-weight: 500;
	}

	dl + h3 {
		margin-top: 24px;
	}

	dl {
		display: grid;
		grid-template-columns: 1fr auto;
		gap: 8px 16px;
	}

	dd {
		display: flex;
		align-items: start;
		justify-content: end;
	}
</style>

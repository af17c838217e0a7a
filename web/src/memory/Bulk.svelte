<!-- @component Reviews the candidates on show, and no others. One with a doubt is only ever kept by itself. -->
<script lang="ts">
	import { api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import { review } from './review';
	import type { Memory } from './words';

	let { shown }: { shown: Memory[] } = $props();

	const keep = $derived(shown.filter(({ doubt }) => !doubt).map(({ id }) => id));

	async function dropAll() {
		const drop = shown.map(({ id }) => id);
		const title = t('Drop these {count}?', { count: drop.length });
		if (await confirm({ title, text: t('They are deleted, and not proposed again.'), action: t('Drop') }))
			await api.POST('/api/memories/review', { body: { drop } });
	}
</script>

<div>
	<p class="soft">
		{keep.length < shown.length ? t('Those with a warning are kept one by one.') : t('None is used until you keep it.')}
	</p>
	<span>
		<Button small onclick={dropAll}>{t('Drop all {count}', { count: shown.length })}</Button>
		{#if keep.length > 0}
			<Button small onclick={(event) => review(event, { keep })}>
				{keep.length < shown.length
					? t('Keep the other {count}', { count: keep.length })
					: t('Keep all {count}', { count: keep.length })}
			</Button>
		{/if}
	</span>
</div>

<style>
	div,
	span {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		align-items: center;
	}

	p {
		flex: 1 1 14rem;
		font-size: var(--type-small);
	}
</style>

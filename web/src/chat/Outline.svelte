<script lang="ts">
	import { tick } from 'svelte';
	import { api, body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Dialog from '../ui/Dialog.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import { attempt } from '../ui/toast.svelte';

	let { session, onjump, onclose }: { session: string; onjump: (turn: number) => unknown; onclose: () => void } =
		$props();

	const fetchPage = (cursor?: string) =>
		body(api.GET('/api/sessions/{id}/outline', { params: { path: { id: session }, query: { cursor, limit: 200 } } }));

	const outline = new Query(fetchPage);
	let list = $state<HTMLElement>();

	async function extend({ items, next }: Awaited<ReturnType<typeof fetchPage>>) {
		const earlier = await fetchPage(next);
		outline.set({ ...earlier, items: [...items, ...earlier.items] });
		await tick();
		list?.querySelectorAll('button')[earlier.items.length - 1]?.focus();
	}

	function jump(number: number) {
		void attempt(() => onjump(number));
		onclose();
	}
</script>

<Dialog title={t('Outline')} {onclose}>
	<Loaded query={outline}>
		{#snippet children(page)}
			{#if page.next}<Button small kind="quiet" onclick={() => extend(page)}>{t('Show earlier turns')}</Button>{/if}
			{#if page.items.length === 0}
				<Empty title={t('No turns yet')} help={t('Each message that you send is listed here.')} />
			{:else}
				<ol bind:this={list} {@attach (list) => list.querySelector<HTMLElement>('li:last-child button')?.focus()}>
					{#each page.items.toReversed() as { number, text } (number)}
						<li>
							<button onclick={() => jump(number)}>
								<span class="number soft">{number}</span><span class="truncate">{text || t('Attachments')}</span>
							</button>
						</li>
					{/each}
				</ol>
			{/if}
		{/snippet}
	</Loaded>
</Dialog>

<style>
	ol {
		margin: 0 -8px;
		padding: 0;
		list-style: none;
	}

	li button {
		display: flex;
		gap: 12px;
		align-items: center;
		width: 100%;
		height: var(--control);
		padding: 0 8px;
		border-radius: var(--radius);
		outline-offset: -2px;

		&:hover {
			background: var(--hover);
		}
	}

	.number {
		flex: none;
		min-width: 2ch;
		font-size: var(--type-small);
		font-variant-numeric: tabular-nums;
		text-align: right;
	}
</style>

<script lang="ts">
	import Lines from '@lucide/svelte/icons/logs';
	import { connection } from '../api/connection.svelte';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Page from '../settings/Page.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Segmented from '../ui/Segmented.svelte';
	import Switch from '../ui/Switch.svelte';
	import Record from './Record.svelte';
	import { Tail } from './tail.svelte';

	let level = $state<'debug' | 'warn' | 'error'>('debug');
	let text = $state('');
	let following = $state(true);

	const tail = new Query(() => Tail.open({ level, q: text }));
	const levels = $derived([
		{ value: 'debug' as const, label: t('All') },
		{ value: 'warn' as const, label: t('Warnings and errors') },
		{ value: 'error' as const, label: t('Errors') },
	]);

	$effect(() => {
		if (!following || connection.status !== 'online') return;
		const timer = setInterval(() => document.hidden || tail.value?.newer().catch(tail.refresh), 2000);
		return () => clearInterval(timer);
	});
</script>

<Page title={t('Logs')} help={t('What Keel has noted, newest first. Secrets and your messages are never logged.')}>
	<div class="filters">
		<input
			type="search"
			maxlength="200"
			aria-label={t('Search the log')}
			placeholder={t('Search the log')}
			bind:value={text}
		/>
		<Segmented label={t('Level')} options={levels} bind:value={level} />
		<label><Switch bind:checked={following} />{t('Follow')}</label>
	</div>
	<Loaded query={tail}>
		{#snippet children(shown)}
			<div>
				{#each shown.page.items as record (record.id)}
					<Record {record} />
				{:else}
					{#if text || level !== 'debug'}
						<Empty title={t('No records match')}>
							{#snippet action()}
								<Button onclick={() => ([text, level] = ['', 'debug'])}>{t('Show all')}</Button>
							{/snippet}
						</Empty>
					{:else}
						<Empty
							icon={Lines}
							title={t('Nothing has been logged')}
							help={t('If something fails, look here for why.')}
						/>
					{/if}
				{/each}
				{#if shown.page.next}<p><Button onclick={() => shown.older()}>{t('Show older records')}</Button></p>{/if}
			</div>
		{/snippet}
	</Loaded>
</Page>

<style>
	.filters {
		display: flex;
		flex-wrap: wrap;
		gap: 12px;
		align-items: center;
	}

	input {
		flex: 1 1 12rem;
	}

	label {
		display: flex;
		gap: 8px;
		align-items: center;
		font-size: var(--type-small);
	}

	p {
		margin-top: 12px;
		text-align: center;
	}
</style>

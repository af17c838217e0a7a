<script lang="ts">
	import ArrowLeft from '@lucide/svelte/icons/arrow-left';
	import { untrack } from 'svelte';
	import { config } from '../api/shared';
	import { route } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Notice from '../ui/Notice.svelte';
	import Missing from './Missing.svelte';
	import { settingsPages } from './pages';
	import { settingsPath } from './place';

	let width = $state(innerWidth);
	/** With no room for both, the list of pages is a page of its own. */
	const compact = $derived(width < 720);
	const name = $derived(route.path.split('/')[2] || (compact ? '' : 'general'));
	// The list is made again when the language changes, which must not load the page again.
	const load = $derived(name ? untrack(settingsPages).find((page) => page.name === name)?.load : undefined);
	const path = $derived(route.path);
</script>

<TopBar>
	{#if compact && name}
		<IconButton icon={ArrowLeft} label={t('All settings')} href={settingsPath()} />
	{/if}
	<h1>{t('Settings')}</h1>
</TopBar>
<div class={['settings', { compact }]} bind:clientWidth={width}>
	{#if !compact || !name}
		<nav aria-label={t('Settings')}>
			{#each settingsPages() as page (page.name)}
				<a href={settingsPath(page.name)} aria-current={page.name === name ? 'page' : undefined}>
					<page.icon size={16} />{page.title}
				</a>
			{/each}
		</nav>
	{/if}
	{#if name}
		{#key path}
			<div class="content">
				{#if config.value?.error}
					<div class="broken">
						<Notice tone="bad">
							<strong>
								{t(
									'The settings on disk have a mistake. Until you fix it there, the last good ones apply and none can be saved.',
								)}
							</strong>
							<p>{config.value.error}</p>
						</Notice>
					</div>
				{/if}
				{#if load}
					<Loaded query={config}><Lazy {load} /></Loaded>
				{:else}
					<Missing {name} back={settingsPath()} />
				{/if}
			</div>
		{/key}
	{/if}
</div>

<style>
	h1 {
		padding: 0 8px;
		font-weight: 550;
	}

	.settings {
		display: flex;
		flex: 1;
		min-height: 0;
	}

	nav {
		flex: none;
		width: 200px;
		padding: 8px 12px;
		overflow-y: auto;
	}

	a {
		display: flex;
		gap: 10px;
		align-items: center;
		height: var(--control);
		margin-bottom: 2px;
		padding: 0 8px;
		border-radius: var(--radius);
		color: var(--ink-soft);
		text-decoration: none;

		&:hover {
			background: var(--hover);
		}

		&[aria-current] {
			font-weight: 500;
			color: var(--ink);
			background: var(--selected);
		}
	}

	.compact nav {
		flex: 1;

		a {
			height: 44px;
			font-size: var(--type-body);
			color: var(--ink);
		}
	}

	.content {
		position: relative;
		flex: 1;
		min-width: 0;
		overflow-y: auto;
		scrollbar-gutter: stable;
	}

	.broken {
		max-width: 50rem;
		margin: auto;
		padding: 8px min(24px, 4vw) 16px;
	}
</style>

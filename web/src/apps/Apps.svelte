<!-- @component The page on which apps and extensions are managed. -->
<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import Sparkles from '@lucide/svelte/icons/sparkles';
	import { api } from '../api/client';
	import { draftOf } from '../composer/draft.svelte';
	import { go } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { bytes } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import { nameTab } from '../notify/tab.svelte';
	import Item from '../settings/Item.svelte';
	import Section from '../settings/Section.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Notice from '../ui/Notice.svelte';
	import { apps, titleOf } from './apps.svelte';
	import Install from './Install.svelte';
	import Tile from './Tile.svelte';

	let installing = $state(false);

	nameTab(() => t('Apps'));

	function ask() {
		const draft = draftOf();
		if (draft.empty) draft.change({ text: t('Make me an app that ') });
		go('/');
	}

	async function erase(id: string) {
		const title = t('Delete the data of {name}?', { name: titleOf(id) });
		if (await confirm({ title, text: t('This cannot be undone.'), action: t('Delete for good') })) {
			await api.DELETE('/api/apps/{id}', { params: { path: { id }, query: { data: true } } });
		}
	}
</script>

<TopBar title={t('Apps')}><Button icon={Plus} onclick={() => (installing = true)}>{t('Install…')}</Button></TopBar>
<div class="scroller">
	<div class="content">
		<Loaded query={apps}>
			{#snippet children(all)}
				{const {
					app = [],
					extension = [],
					removed = [],
				} = $derived(
					Object.groupBy(all, ({ status, manifest }) =>
						status === 'removed' ? status : manifest.page ? 'app' : 'extension',
					),
				)}
				{#if all.some(({ status }) => status === 'held')}
					<Notice tone="warn">
						{t(
							'Keel was started with --safe, so only the built-in apps run. The others come back at the next ordinary start.',
						)}
					</Notice>
				{/if}
				<h2 class="unseen">{t('Apps')}</h2>
				<div class="tiles">
					{#each app as each (each.id)}<Tile app={each} />{/each}
					<button class="wish" onclick={ask}>
						<Sparkles size={20} />
						<strong>{t('Ask for a new app')}</strong>
						<small class="soft">
							{t('Say “make me an expense tracker” in any chat. You review it before it is installed.')}
						</small>
					</button>
				</div>
				{#if extension.length > 0}
					<header>
						<h2>{t('Extensions')}</h2>
						<small class="soft">{t('They have no page, and add tools, commands or checks to your agents.')}</small>
					</header>
					<div class="tiles">
						{#each extension as each (each.id)}<Tile app={each} />{/each}
					</div>
				{/if}
				{#if removed.length > 0}
					<header>
						<h2>{t('Data of removed apps')}</h2>
						<small class="soft">{t('An app finds its data again when it is installed anew.')}</small>
					</header>
					<Section>
						{#each removed as { id, data_size } (id)}
							<Item title={titleOf(id)} detail={bytes(data_size)}>
								{#snippet actions()}<Button small onclick={() => erase(id)}>{t('Delete the data…')}</Button>{/snippet}
							</Item>
						{/each}
					</Section>
				{/if}
			{/snippet}
		</Loaded>
	</div>
</div>
{#if installing}<Install onclose={() => (installing = false)} />{/if}

<style>
	.scroller {
		position: relative;
		flex: 1;
		min-height: 0;
		overflow-y: auto;
	}

	.content {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
		max-width: 64rem;
		margin: 0 auto;
		padding: 12px min(24px, 4vw) 64px;
	}

	.tiles {
		display: grid;
		grid-template-columns: repeat(auto-fill, minmax(min(17rem, 100%), 1fr));
		gap: 12px;
	}

	header {
		margin-top: 20px;
	}

	small {
		font-size: var(--type-small);
	}

	.wish {
		display: grid;
		gap: 4px;
		place-content: center;
		justify-items: center;
		padding: 20px 24px;
		border: 1px dashed var(--line-strong);
		border-radius: var(--radius-large);
		text-align: center;

		&:hover {
			background: var(--hover);
		}

		:global(svg) {
			color: var(--accent);
		}
	}
</style>

<script lang="ts">
	import CloudOff from '@lucide/svelte/icons/cloud-off';
	import { connection } from '../api/connection.svelte';
	import { live } from '../api/live.svelte';
	import { config } from '../api/shared';
	import { t } from '../lang/lang.svelte';
	import { route } from './route.svelte';
</script>

{#if connection.status === 'offline'}
	<div class="banner" role="alert">
		<CloudOff size={16} />
		<span>{t('Disconnected from Keel. Your draft is safe, and this page reconnects by itself.')}</span>
		<button onclick={() => live.reconnect()}>{t('Try now')}</button>
	</div>
{:else if config.value?.error && !route.path.startsWith('/settings')}
	<div class="banner" role="alert">
		<span>{t('The settings file has a mistake, so its last good settings are in force.')}</span>
		<a href="/settings">{t('Settings')}</a>
	</div>
{/if}

<style>
	.banner {
		display: flex;
		flex: none;
		gap: 8px;
		align-items: center;
		justify-content: center;
		padding: 8px 16px;
		font-size: var(--type-small);
		color: var(--warn);
		background: var(--warn-soft);
	}

	a,
	button {
		color: inherit;
		flex: none;
		font-weight: 600;
		text-decoration: underline;
		text-underline-offset: 2px;
	}
</style>

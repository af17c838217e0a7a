<script lang="ts">
	import { api } from '../api/client';
	import { connection } from '../api/connection.svelte';
	import { live } from '../api/live.svelte';
	import { config, defaultModel } from '../api/shared';
	import { holdsAudio } from '../apps/apps.svelte';
	import { browserLanguage, language, speak, t, type Language } from '../lang/lang.svelte';
	import { windowKey } from '../native/key';
	import Confirmation from '../ui/Confirmation.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import { attempt, toast } from '../ui/toast.svelte';
	import Toasts from '../ui/Toasts.svelte';
	import Banner from './Banner.svelte';
	import { route } from './route.svelte';
	import Shell from './Shell.svelte';
	import { Stored } from './stored.svelte';

	/** The config's language as it last was, for the time before the server has answered. */
	const configured = new Stored<Language | ''>('language', '');

	$effect(() => {
		if (config.value) configured.value = (config.value.config.language ?? '') as Language | '';
	});
	$effect.pre(() => speak(configured.value || browserLanguage()));

	// With no language in the config, the page follows the browser and the server its own locale.
	const split = $derived(!!defaultModel.value && config.value?.config.language === undefined && language() !== 'en');
	$effect(() => {
		const run = () => attempt(() => api.PATCH('/api/config', { body: { language: language() } }));
		if (split)
			toast(t('Should Keel’s own messages be in this language too?'), {
				action: { label: t('Use it everywhere'), run },
			});
	});

	let banners = $state(0);

	if (route.path !== '/sign-in') live.start();
</script>

<div class="app">
	<div bind:clientHeight={banners}>
		<Banner />
		{#if windowKey()}<Lazy load={() => import('../native/Window.svelte')} />{/if}
		{#if holdsAudio.value}<Lazy load={() => import('../apps/RecordingBar.svelte')} />{/if}
	</div>
	{#if route.path === '/sign-in' || connection.status === 'signed-out'}
		<Lazy load={() => import('./SignIn.svelte')} />
	{:else if defaultModel.value === '' && !route.path.startsWith('/settings')}
		<Lazy load={() => import('../setup/Setup.svelte')} />
	{:else if defaultModel.value !== undefined || defaultModel.error || config.error}
		<Shell />
	{/if}
</div>
<Confirmation />
<Toasts below={banners} />

<style>
	.app {
		display: flex;
		flex-direction: column;
		height: 100%;
	}
</style>

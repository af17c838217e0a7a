<script lang="ts">
	import { route } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { t } from '../lang/lang.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import { settingsPages } from './pages';

	const page = $derived(settingsPages().find(({ name }) => route.path.split('/')[2] === name));
</script>

<TopBar title={t('Settings')} />
<div style:overflow-y="auto">
	{#if page}<Lazy load={page.load} />{/if}
</div>

<script lang="ts">
	import PanelRight from '@lucide/svelte/icons/panel-right';
	import TopBar from '../frame/TopBar.svelte';
	import { t } from '../lang/lang.svelte';
	import { panel } from '../panel/panel.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';

	let { id }: { id?: string } = $props();
</script>

<div class="split">
	<div class="chat">
		<TopBar title={t('New chat')}>
			<IconButton icon={PanelRight} label={t('Side panel')} aria-pressed={panel.open} onclick={() => panel.toggle()} />
		</TopBar>
		<textarea aria-label={t('Message')}></textarea>
	</div>
	{#if id && panel.open}<Lazy load={() => import('../panel/Panel.svelte')} session={id} />{/if}
</div>

<style>
	.split {
		position: relative;
		display: flex;
		flex: 1;
		min-height: 0;
	}

	.chat {
		display: flex;
		flex: 1;
		flex-direction: column;
		min-width: 0;
	}
</style>

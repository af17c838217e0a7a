<!-- @component A chat. It is made anew for each session, so nothing that arrives for one can reach another. -->
<script lang="ts">
	import { onMount } from 'svelte';
	import { narrow } from '../frame/layout.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import { panel } from '../panel/panel.svelte';
	import NewChat from './NewChat.svelte';
	import SessionChat from './SessionChat.svelte';

	let { id }: { id?: string } = $props();

	// There it would hide the chat that was moved to.
	onMount(() => void (narrow.current && (panel.open = false)));
</script>

<div class="split">
	<div class="chat">
		{#if id}<SessionChat {id} />{:else}<NewChat />{/if}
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

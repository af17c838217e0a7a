<!-- @component Shows that a chat began on a channel, and whether others than the owner talk in it. -->
<script lang="ts">
	import MessagesSquare from '@lucide/svelte/icons/messages-square';
	import Users from '@lucide/svelte/icons/users';
	import { t } from '../lang/lang.svelte';

	let { account, guest }: { account: string; guest?: boolean } = $props();
	const label = $derived(guest ? t('With guests on {account}', { account }) : t('On {account}', { account }));
	const Glyph = $derived(guest ? Users : MessagesSquare);
</script>

<span class="soft" role="img" aria-label={label} title={label}><Glyph size={14} /></span>

<style>
	span {
		display: flex;
		flex: none;
	}
</style>

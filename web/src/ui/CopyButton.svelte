<script lang="ts">
	import Check from '@lucide/svelte/icons/check';
	import Copy from '@lucide/svelte/icons/copy';
	import copy from 'copy-text-to-clipboard';
	import { t } from '../lang/lang.svelte';
	import IconButton from './IconButton.svelte';

	let { text, label }: { text: string; label?: string } = $props();
	let copied = $state(false);

	// Pages that come over plain HTTP have no navigator.clipboard.
	function click({ currentTarget }: { currentTarget: HTMLElement }) {
		copied = copy(text, { target: currentTarget.closest('dialog') ?? document.body });
		setTimeout(() => (copied = false), 1500);
	}
</script>

<IconButton small icon={copied ? Check : Copy} label={copied ? t('Copied') : (label ?? t('Copy'))} onclick={click} />

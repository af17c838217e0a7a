<!-- @component What a command printed, and why the draft could not be sent. -->
<script lang="ts">
	import X from '@lucide/svelte/icons/x';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Notice from '../ui/Notice.svelte';
	import type { Draft } from './draft.svelte';

	let { draft }: { draft: Draft } = $props();

	const dismiss = () => Object.assign(draft, { said: '', error: '' });
</script>

{#if draft.error || draft.said}
	<Notice tone={draft.error ? 'bad' : 'plain'}>
		{#if draft.error}
			{draft.error}
		{:else}
			<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
			<output class={{ table: /\S {2}/.test(draft.said) }} tabindex="0">{draft.said}</output>
		{/if}
		{#snippet action()}<IconButton small icon={X} label={t('Dismiss')} onclick={dismiss} />{/snippet}
	</Notice>
{/if}

<style>
	output {
		display: block;
		max-height: 30dvh;
		overflow: auto;
	}

	.table {
		font: var(--type-caption) / 20px var(--font-mono);
		white-space: pre-wrap;
	}
</style>

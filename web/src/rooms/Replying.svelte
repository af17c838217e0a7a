<!-- @component Names the answer that a message replies to, and leads to it. -->
<script lang="ts">
	import Reply from '@lucide/svelte/icons/reply';
	import X from '@lucide/svelte/icons/x';
	import type { Api } from '../api/client';
	import { turnPath } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { called } from './words';

	/** A draft's can be cancelled. */
	let { session, to, oncancel }: { session: string; to: Api<'ReplyTo'>; oncancel?: () => void } = $props();
</script>

<div class={{ drafted: oncancel }}>
	<a class="soft" href={turnPath(session, to.turn)}>
		<Reply size={14} /><span class="truncate">{t('In reply to {name}', { name: called(to.agent ?? '') })}</span>
	</a>
	{#if oncancel}<IconButton small icon={X} label={t('Cancel the reply')} onclick={oncancel} />{/if}
</div>

<style>
	div {
		display: flex;
		gap: 4px;
		justify-content: end;
		margin-bottom: -6px;
		font-size: var(--type-small);
	}

	.drafted {
		justify-content: start;
		padding: 8px 10px 0 16px;
	}

	a {
		display: flex;
		gap: 6px;
		align-items: center;
		min-width: 0;
		min-height: 24px;
		text-decoration: none;

		&:hover {
			color: var(--ink);
		}
	}
</style>

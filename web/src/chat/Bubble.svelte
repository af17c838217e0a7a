<!-- @component What the user sent, exactly as it was typed. -->
<script lang="ts">
	import Pencil from '@lucide/svelte/icons/pencil';
	import type { Snippet } from 'svelte';
	import ActionMenu from '../apps/ActionMenu.svelte';
	import { actionsOn } from '../apps/actions';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Mentions from '../team/Mentions.svelte';
	import Button from '../ui/Button.svelte';
	import CopyButton from '../ui/CopyButton.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import type { Attached } from './attached';
	import Attachments from './Attachments.svelte';

	interface Props {
		message: Attached & { text?: string };
		at?: string;
		/** Keeps an edit out of the browser's storage. */
		withheld?: boolean;
		onedit?: (text: string) => Promise<unknown>;
		/** Says how the message stands. */
		children?: Snippet;
	}

	let { message, at, withheld = false, onedit, children }: Props = $props();
	let editing = $state(false);
	let whole = $state(false);

	const text = $derived(message.text ?? '');
	const opening = $derived(/^(?:.*\n?){0,12}/.exec(text.slice(0, 1000))?.[0].trimEnd() ?? '');
	const long = $derived(text.trimEnd().length > opening.length + 200);
</script>

<div class="message">
	<Attachments images={message.images} files={message.files} />
	{#if editing && onedit && at}
		<Lazy
			load={() => import('./Editor.svelte')}
			{at}
			{withheld}
			{text}
			onsend={onedit}
			onclose={() => (editing = false)}
		/>
	{:else}
		{#if text}
			<div class="bubble">
				<p><Mentions text={long && !whole ? `${opening} …` : text} /></p>
				{#if long}
					<Button small kind="quiet" aria-expanded={whole} onclick={() => (whole = !whole)}>
						{whole ? t('Show less') : t('Show more')}
					</Button>
				{/if}
			</div>
		{/if}
		<div class="under soft">
			{#if at}
				<span class="on-hover">
					<time datetime={at}>{dateTime(at)}</time>
					{#if text}<CopyButton {text} label={t('Copy the message')} />{/if}
					{#if text}<ActionMenu items={actionsOn('message', () => ({ text }))} />{/if}
					{#if onedit}<IconButton
							small
							icon={Pencil}
							label={t('Edit and resend')}
							onclick={() => (editing = true)}
						/>{/if}
				</span>
			{/if}
			{@render children?.()}
		</div>
	{/if}
</div>

<style>
	.message {
		display: flex;
		flex-direction: column;
		gap: 4px;
		align-items: end;
		justify-content: end;
	}

	.bubble {
		max-width: 85%;
		padding: 9px 14px;
		border-radius: 16px;
		font-size: var(--type-body);
		line-height: 1.55;
		background: var(--surface-sunken);

		p {
			white-space: pre-wrap;
			overflow-wrap: anywhere;
		}

		:global(button) {
			margin: 4px -8px 0;
		}
	}

	.under,
	.on-hover {
		display: flex;
		align-items: center;
		font-size: var(--type-caption);
	}

	.under {
		gap: 4px;
	}

	.under:has(.on-hover:only-child) {
		margin-bottom: -12px;
	}

	time {
		margin-right: 6px;
	}
</style>

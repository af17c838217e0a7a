<!-- @component A turn that nobody here began: a reminder, or what an automation or a plan had to say. -->
<script lang="ts">
	import AlarmClock from '@lucide/svelte/icons/alarm-clock';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import CopyButton from '../ui/CopyButton.svelte';
	import type { Conversation, Turn } from './conversation.svelte';
	import Letter from './Letter.svelte';
	import TurnMenu from './TurnMenu.svelte';

	let { turn, conversation }: { turn: Turn; conversation: Conversation } = $props();
</script>

<article data-turn={turn.number} tabindex="-1" aria-label={t('Turn {number}', { number: turn.number })}>
	<header class="soft">
		<AlarmClock size={16} />
		<strong class="truncate">{t('From {name}', { name: turn.input.text })}</strong>
		<time datetime={turn.at}>{dateTime(turn.at)}</time>
		{#if turn.answer}<CopyButton text={turn.answer} label={t('Copy the message')} />{/if}
		<TurnMenu {turn} {conversation} />
	</header>
	<Letter letter={turn.input.relayed} session={conversation.id} />
</article>

<style>
	article {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 4px;
		padding: 8px 16px 14px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		outline: none;
		font-size: var(--type-body);
		scroll-margin-top: 8px;
	}

	header {
		display: flex;
		gap: 8px;
		align-items: center;
		margin-right: -8px;
		font-size: var(--type-small);
	}

	strong {
		flex: 1;
		font-weight: 500;
	}

	time {
		flex: none;
		font-size: var(--type-caption);
	}
</style>

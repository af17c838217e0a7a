<!-- @component The bubble of a worker or, with none named, of the leader. A long one starts cut short. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Avatar from '../ui/Avatar.svelte';
	import Button from '../ui/Button.svelte';
	import Face from './Face.svelte';

	interface Props {
		label: string;
		worker?: string;
		/** Set for a room's member, which has its agent's face and is never cut short. */
		agent?: string;
		/** The speaker's chat. */
		href?: string;
		at?: string;
		marks?: Snippet;
		children: Snippet;
	}

	let { label, worker, agent, href, at, marks, children }: Props = $props();
	let height = $state(0);
	let whole = $state(false);

	const long = $derived(!agent && height > 320);
</script>

<div class="speech" role="group" aria-label={label}>
	<header>
		<svelte:element this={href ? 'a' : 'span'} class="speaker" {href}>
			{#if agent}<Avatar {agent} size={24} />{:else}<Face name={worker} size={24} />{/if}
			<strong class="truncate">{worker ?? t('Leader')}</strong>
		</svelte:element>
		{@render marks?.()}
		{#if at}<time class="soft on-hover" datetime={at}>{dateTime(at)}</time>{/if}
	</header>
	<div class="bubble">
		<div class={{ cut: long && !whole }}><div class="words" bind:offsetHeight={height}>{@render children()}</div></div>
		{#if long}
			<Button small kind="quiet" aria-expanded={whole} onclick={() => (whole = !whole)}>
				{whole ? t('Show less') : t('Show more')}
			</Button>
		{/if}
	</div>
</div>

<style>
	header,
	.speaker {
		display: flex;
		gap: 8px;
		align-items: center;
		min-width: 0;
	}

	header {
		font-size: var(--type-small);
	}

	.speaker {
		color: inherit;
		text-decoration: none;

		&[href]:hover strong {
			text-decoration: underline;
		}
	}

	time {
		flex: none;
		font-size: var(--type-caption);

		@media (max-width: 480px) {
			display: none;
		}
	}

	.bubble {
		width: fit-content;
		max-width: calc(100% - 32px);
		margin: 4px 0 4px 32px;
		padding: 9px 14px;
		border: 1px solid var(--line);
		border-radius: 4px 16px 16px;
		font-size: var(--type-body);
		overflow-wrap: anywhere;

		> :global(button) {
			margin: 4px -8px 0;
		}
	}

	.words {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 8px;
	}

	.cut {
		max-height: 220px;
		overflow: hidden;
		mask-image: linear-gradient(var(--ink) 75%, transparent);
	}
</style>

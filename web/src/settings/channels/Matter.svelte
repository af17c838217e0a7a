<!-- @component Something that awaits a decision. Its reasons are never cut, and on a phone its buttons go below them. -->
<script lang="ts">
	import type { Snippet } from 'svelte';

	interface Props {
		title: string;
		detail: string;
		reason?: string;
		badge: Snippet;
		children: Snippet;
	}

	let { title, detail, reason, badge, children }: Props = $props();
</script>

<div class="matter" role="group" aria-label={title}>
	<div class="words">
		<div class="name"><strong class="truncate">{title}</strong>{@render badge()}</div>
		{#if reason}<p>{reason}</p>{/if}
		<p class="soft">{detail}</p>
	</div>
	<div class="buttons">{@render children()}</div>
</div>

<style>
	.matter,
	.name,
	.buttons {
		display: flex;
		gap: 8px;
		align-items: center;
	}

	.matter,
	.buttons {
		flex-wrap: wrap;
	}

	.matter {
		padding: 12px 16px;
	}

	.words {
		flex: 1 1 16rem;
		min-width: 0;
	}

	strong {
		font-weight: 500;
	}

	p {
		font-size: var(--type-small);
		overflow-wrap: anywhere;
	}
</style>

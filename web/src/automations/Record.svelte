<!-- @component One piece of work in a list: what it is, how it stands, what it said, and what can be done about it. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import Badge from '../ui/Badge.svelte';
	import type { Standing } from './words';

	interface Props {
		title: string;
		href?: string;
		standing?: Standing;
		detail?: string;
		/** Why it stands so. It is never cut. */
		reason?: string;
		actions?: Snippet;
		children?: Snippet;
	}

	let { title, href, standing, detail, reason, actions, children }: Props = $props();
</script>

<div class="record" role="group" aria-label={title}>
	<header>
		<div class="words">
			<div class="name">
				{#if href}<a {href}>{title}</a>{:else}<strong>{title}</strong>{/if}
				{#if standing}<Badge tone={standing.tone}>{standing.label}</Badge>{/if}
			</div>
			{#if detail}<p class="soft">{detail}</p>{/if}
		</div>
		<div class="actions">{@render actions?.()}</div>
	</header>
	{#if reason}<p class="reason" data-tone={standing?.tone}>{reason}</p>{/if}
	{@render children?.()}
</div>

<style>
	.record {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 8px;
		padding: 12px 16px;
		overflow-wrap: anywhere;
	}

	header,
	.name,
	.actions {
		display: flex;
		flex-wrap: wrap;
		gap: 4px 8px;
		align-items: center;
	}

	.words {
		flex: 1 1 9rem;
	}

	.actions {
		gap: 4px;
	}

	a,
	strong {
		font-weight: 500;
		color: inherit;
		text-decoration: none;
	}

	a:hover {
		text-decoration: underline;
	}

	p {
		font-size: var(--type-small);
	}

	.reason {
		white-space: pre-line;

		&[data-tone='bad'] {
			color: var(--bad);
		}
	}
</style>

<!-- @component A leader or a worker in a list, with what can be done about it. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import { chatPath } from '../frame/route.svelte';
	import Badge from '../ui/Badge.svelte';
	import Face from './Face.svelte';
	import Mentions from './Mentions.svelte';
	import type { Teammate } from './tree';
	import { lightWords } from './words';

	let { member, leads, detail, children }: { member: Teammate; leads?: boolean; detail?: string; children?: Snippet } =
		$props();

	const { name, session_id, light } = $derived(member);
	const tone = $derived(({ needs_you: 'warn', running: 'accent', unread: 'plain', idle: undefined } as const)[light]);
</script>

<div class="member" role="group" aria-label={name}>
	<Face name={leads ? undefined : name} size={28} />
	<div class="words">
		<div class="name">
			<a class="truncate" href={chatPath(session_id)}>{name}</a>
			{#if tone}<Badge {tone}>{lightWords(light)}</Badge>{/if}
		</div>
		{#if detail}<p class="soft"><Mentions text={detail} /></p>{/if}
	</div>
	<div class="actions">{@render children?.()}</div>
</div>

<style>
	.member,
	.name,
	.actions {
		display: flex;
		gap: 4px 8px;
		align-items: center;
	}

	.member {
		flex-wrap: wrap;
		column-gap: 12px;
		padding: 10px 12px 10px 16px;
	}

	.words {
		flex: 1 1 8rem;
		min-width: 0;
	}

	a {
		font-weight: 500;
		color: inherit;
		text-decoration: none;

		&:hover {
			text-decoration: underline;
		}
	}

	p {
		font-size: var(--type-small);
		overflow-wrap: anywhere;
	}

	.actions {
		gap: 4px;
		margin-left: auto;
	}
</style>

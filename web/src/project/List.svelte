<!-- @component One kind of a project's belongings, with a way to add one. -->
<script lang="ts" generics="T">
	import Plus from '@lucide/svelte/icons/plus';
	import type { Snippet } from 'svelte';
	import type { Query } from '../api/query.svelte';
	import Section from '../settings/Section.svelte';
	import Button from '../ui/Button.svelte';
	import Loaded from '../ui/Loaded.svelte';

	interface Props {
		title: string;
		help: string;
		query: Query<T[]>;
		/** What to do while there are none. */
		empty: string;
		add?: { label: string; run: () => unknown };
		row: Snippet<[T]>;
	}

	let { title, help, query, empty, add, row }: Props = $props();
</script>

<Section {title} {help}>
	{#snippet actions()}{#if add}<Button small icon={Plus} onclick={add.run}>{add.label}</Button>{/if}{/snippet}
	<Loaded {query}>
		{#snippet children(items)}
			{#each items as item, i (i)}{@render row(item)}{:else}<p class="soft">{empty}</p>{/each}
		{/snippet}
	</Loaded>
</Section>

<style>
	p {
		padding: 14px 16px;
		font-size: var(--type-small);
		overflow-wrap: anywhere;
	}
</style>

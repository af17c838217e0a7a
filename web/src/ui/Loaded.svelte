<!-- @component Shows a query's value once there is one, and why it failed if it did. -->
<script lang="ts" generics="T">
	import type { Snippet } from 'svelte';
	import { connection } from '../api/connection.svelte';
	import type { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from './Button.svelte';
	import Notice from './Notice.svelte';
	import Waiting from './Waiting.svelte';

	let { query, children }: { query: Query<T>; children: Snippet<[T]> } = $props();
</script>

{#if query.error && connection.status !== 'offline'}
	<Notice tone="bad">
		{query.error}
		{#snippet action()}<Button small onclick={query.refresh}>{t('Try again')}</Button>{/snippet}
	</Notice>
{:else if query.value === undefined}
	<Waiting />
{/if}
{#if query.value !== undefined}{@render children(query.value)}{/if}

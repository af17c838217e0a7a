<!-- @component How an account stands, and what it still owes. -->
<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import { stateOf, type Account } from './accounts';

	let { account }: { account: Account } = $props();
</script>

<Badge tone={stateOf(account).tone}>{stateOf(account).label}</Badge>
{#if account.pending}<Badge>{t('{count} to send', { count: account.pending })}</Badge>{/if}
{#if account.undelivered}<Badge tone="bad">{t('{count} undelivered', { count: account.undelivered })}</Badge>{/if}

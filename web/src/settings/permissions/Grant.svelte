<!-- @component A stored rule, which can be revoked. -->
<script lang="ts">
	import { api, byId, type Api } from '../../api/client';
	import { dateTime } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import { toast } from '../../ui/toast.svelte';
	import Item from '../Item.svelte';

	/** Its reach is where it holds, in words. */
	let { rule, reach }: { rule: Api<'Rule'>; reach?: string } = $props();

	async function revoke() {
		const { id = '', effect, target, level, owner } = rule;
		await api.DELETE('/api/rules/{id}', byId(id));
		const run = () => api.POST('/api/rules', { body: { effect, target, level, owner } });
		toast(t('Revoked.'), { action: { label: t('Undo'), run } });
	}
</script>

<Item title={rule.target} detail={[reach, rule.created_at && dateTime(rule.created_at)].filter(Boolean).join(' · ')}>
	{#snippet badges()}{#if rule.effect === 'deny'}<Badge tone="bad">{t('Never allow')}</Badge>{/if}{/snippet}
	{#snippet actions()}<Button small onclick={revoke}>{t('Revoke')}</Button>{/snippet}
</Item>

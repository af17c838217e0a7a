<!-- @component How reflection stands, why it last failed, and the way to have it done now. -->
<script lang="ts">
	import Sparkles from '@lucide/svelte/icons/sparkles';
	import { api, body, type Api } from '../api/client';
	import { polled } from '../api/poll.svelte';
	import { Query } from '../api/query.svelte';
	import { line } from '../automations/words';
	import { chatPath } from '../frame/route.svelte';
	import { dateTime, exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Menu from '../ui/Menu.svelte';
	import Notice from '../ui/Notice.svelte';
	import { toast } from '../ui/toast.svelte';

	// No topic announces a failure.
	const standing = polled(new Query(() => body(api.GET('/api/reflection')), 'work', 'settings'), 15_000);
	const failing = $derived(standing.value?.failing ?? []);
	let busy = $state(false);

	function tell({ read, kept, proposed, more }: Api<'Reflection'>) {
		if (read === 0) return t('There is nothing new to reflect on.');
		const counts = t('Messages read: {read}. Memories kept: {kept}. To review: {proposed}.', { read, kept, proposed });
		return more ? `${counts} ${t('There is more to read; reflect again to go on.')}` : counts;
	}

	async function reflect(imported: boolean) {
		if (busy) return;
		busy = true;
		try {
			toast(tell(await body(api.POST('/api/reflection', { body: { imported } }))));
		} finally {
			busy = false;
			void standing.refresh();
		}
	}

	const items = $derived([
		{
			label: t('Also read imported and older chats'),
			help: t('With many chats, this takes many requests.'),
			run: () => reflect(true),
		},
	]);
</script>

<div class="reflection">
	<p class="soft">
		{#if standing.value}
			{const { automatic, unread, last_at } = $derived(standing.value)}
			{line(
				automatic ? t('Keel proposes memories when a chat has rested') : t('Keel proposes memories only when you ask'),
				unread > 0
					? t('Chats not yet read: {count}', { count: exact(unread) })
					: last_at && t('Last done {time}', { time: dateTime(last_at) }),
			)}
		{:else}{standing.error}{/if}
	</p>
	<span>
		<Button small icon={Sparkles} {busy} onclick={() => reflect(false)}>{t('Reflect now')}</Button>
		<Menu small label={t('More ways to reflect')} {items} />
	</span>
</div>
{#each failing.slice(0, 1) as { session_id, title, error, retry_at } (title)}
	<Notice tone="warn">
		{session_id
			? t('“{title}” could not be reflected on.', { title })
			: t('The digest of {day} was not written.', { day: title })}
		{error}
		{#if retry_at}{t('The next attempt is at {time}.', { time: dateTime(retry_at) })}{/if}
		{#if failing.length > 1}<a href="/settings/doctor">{t('{count} more', { count: failing.length - 1 })}</a>{/if}
		{#snippet action()}{#if session_id}<Button small href={chatPath(session_id)}>
					{t('Open the chat')}
				</Button>{/if}{/snippet}
	</Notice>
{/each}

<style>
	.reflection {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		align-items: center;
		padding: 8px 8px 8px 16px;
		border-radius: var(--radius-large);
		background: var(--surface-sunken);
	}

	p {
		flex: 1 1 14rem;
		font-size: var(--type-small);
	}

	span {
		display: flex;
		gap: 2px;
	}
</style>

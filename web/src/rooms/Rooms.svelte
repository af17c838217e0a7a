<!-- @component The page that lists the rooms, and makes one. -->
<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import Users from '@lucide/svelte/icons/users';
	import { all, api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { chatPath, go, route } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import { nameTab } from '../notify/tab.svelte';
	import Item from '../settings/Item.svelte';
	import Page from '../settings/Page.svelte';
	import Section from '../settings/Section.svelte';
	import { titleOf } from '../sidebar/list';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import NewRoom from './NewRoom.svelte';
	import { called } from './words';

	const rooms = new Query(() => all((query) => api.GET('/api/rooms', { params: { query } })), 'sessions');
	const close = () => route.query.has('new') && go('/rooms', { replace: true });

	nameTab(() => t('Rooms'));
</script>

<TopBar><h1 class="unseen">{t('Rooms')}</h1></TopBar>
<div class="content">
	<Page title={t('Rooms')} help={t('Conversations with several agents, each of which keeps its own context.')}>
		{#snippet actions()}
			<Button kind="primary" icon={Plus} onclick={() => go('/rooms?new', { replace: true })}>{t('New room')}</Button>
		{/snippet}
		<Loaded query={rooms}>
			{#snippet children(list)}
				<Section>
					{#each list as room (room.id)}
						{const names = $derived(room.members.map(({ agent }) => called(agent)).join(', '))}
						<Item title={titleOf(room)} href={chatPath(room.id)} detail="{names} · {dateTime(room.active_at)}">
							{#snippet badges()}
								{#if room.waiting}<Badge tone="warn">{t('Needs you')}</Badge>{/if}
								{#if room.archived}<Badge>{t('Archived')}</Badge>{/if}
							{/snippet}
						</Item>
					{:else}
						<Empty
							icon={Users}
							title={t('No rooms yet')}
							help={t('Put a writer and a critic in one, and ask either or both with @.')}
						/>
					{/each}
				</Section>
			{/snippet}
		</Loaded>
	</Page>
</div>

{#if route.query.has('new')}<NewRoom onclose={close} />{/if}

<style>
	.content {
		flex: 1;
		min-height: 0;
		overflow-y: auto;
	}
</style>

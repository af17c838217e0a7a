<script lang="ts">
	import Download from '@lucide/svelte/icons/download';
	import List from '@lucide/svelte/icons/list';
	import PanelRight from '@lucide/svelte/icons/panel-right';
	import type { Api } from '../api/client';
	import { agentNamed, defaultAgent } from '../api/shared';
	import { offer } from '../frame/actions.svelte';
	import { nameOf } from '../content/address';
	import TopBar from '../frame/TopBar.svelte';
	import { t } from '../lang/lang.svelte';
	import { nameTab } from '../notify/tab.svelte';
	import { panel } from '../panel/panel.svelte';
	import { sessionMenu } from '../sidebar/actions';
	import ChannelMark from '../sidebar/ChannelMark.svelte';
	import { titleOf } from '../sidebar/list';
	import { branchOf, inTeam } from '../team/tree';
	import Badge from '../ui/Badge.svelte';
	import { download } from '../ui/download';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Menu from '../ui/Menu.svelte';

	let { session, onjump }: { session?: Api<'Session'>; onjump: (turn: number) => unknown } = $props();
	let outlining = $state(false);

	const outline = $derived({ label: t('Outline'), icon: List, keys: 'mod+shift+l', run: () => (outlining = true) });
	const side = $derived({ label: t('Side panel'), icon: PanelRight, keys: 'mod+.', run: () => panel.toggle() });
	const items = $derived.by(() => {
		const shown = session;
		if (!shown) return [];
		const tidying = shown.purpose === 'conversation' ? sessionMenu(shown) : [];
		const run = () => download(`/api/sessions/${shown.id}/export`, `${titleOf(shown)}.md`);
		return [{ label: t('Export as Markdown'), icon: Download, run }, ...tidying];
	});

	nameTab(() => session && titleOf(session));
	offer(() => [outline, side, ...items]);
</script>

<TopBar>
	<div class="title">
		{#if session}
			<h1 class="truncate">{titleOf(session)}</h1>
			{#if session.purpose === 'automation'}<Badge>{t('Background work')}</Badge>{/if}
			{#if session.archived}<Badge>{t('Archived')}</Badge>{/if}
			{#if session.channel}<ChannelMark account={session.channel} guest={session.guest} />{/if}
			<span class="where soft truncate" title={session.dir}>
				{[
					session.channel,
					session.guest && t('Guests'),
					session.agent !== defaultAgent && (agentNamed(session.agent)?.name || session.agent),
					session.project_id &&
						session.post !== 'leader' &&
						(branchOf(session.project_id)?.project.name ?? nameOf(session.dir)),
				]
					.filter(Boolean)
					.join(' · ')}
			</span>
		{/if}
	</div>
	<IconButton icon={outline.icon} label={outline.label} onclick={outline.run} />
	<IconButton icon={side.icon} label={side.label} aria-pressed={panel.open} onclick={side.run} />
	<Menu label={t('Chat actions')} {items} />
</TopBar>
{#if session && inTeam(session)}<Lazy load={() => import('../team/TeamBar.svelte')} {session} />{/if}

{#if outlining && session}
	<Lazy load={() => import('./Outline.svelte')} session={session.id} {onjump} onclose={() => (outlining = false)} />
{/if}

<style>
	.title {
		display: flex;
		flex: 1;
		gap: 8px;
		align-items: baseline;
		min-width: 0;
		padding: 0 8px;
	}

	h1 {
		font-weight: 550;
	}

	.where {
		flex-shrink: 4;
		font-size: var(--type-small);
	}
</style>

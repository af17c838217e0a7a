<!-- @component Holds the frame of every app that has been opened. A frame that moved in the document would reload, so
	this one element is both the side panel and the full-size page, and only hides what is not on show. -->
<script lang="ts">
	import Blocks from '@lucide/svelte/icons/blocks';
	import Maximize from '@lucide/svelte/icons/maximize-2';
	import PanelRight from '@lucide/svelte/icons/panel-right';
	import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
	import X from '@lucide/svelte/icons/x';
	import { untrack } from 'svelte';
	import { SvelteMap } from 'svelte/reactivity';
	import { narrow } from '../frame/layout.svelte';
	import { chatPath, go, route } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { t } from '../lang/lang.svelte';
	import { tab } from '../notify/tab.svelte';
	import Handle from '../panel/Handle.svelte';
	import { least, Width } from '../panel/width.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { appNamed, appPath, apps, opens, stage, titleOf } from './apps.svelte';
	import Frame from './Frame.svelte';
	import Icon from './Icon.svelte';

	let { room }: { room: number } = $props();

	const size = new Width(() => room);
	const { shown, full } = $derived(stage);
	const fills = $derived(!!full || size.covers);
	const app = $derived(appNamed(shown));
	/** How often each app that has been opened was reloaded. */
	const reloads = new SvelteMap<string, number>();

	const reload = (id: string) => reloads.set(id, (reloads.get(id) ?? 0) + 1);

	$effect.pre(() => void (stage.covers = !!shown && size.covers));

	$effect.pre(() => {
		if (shown && !reloads.has(shown)) reloads.set(shown, 0);
	});

	$effect(() => {
		const at = route.query.get('at');
		if (full && at !== null) untrack(() => stage.tell(full, { kind: 'open', at }));
	});

	$effect(() => {
		if (!full) return;
		const name = (tab.name = titleOf(full));
		return () => untrack(() => tab.name === name && (tab.name = ''));
	});

	// Where both do not fit, it would hide the chat that was moved to.
	let left = route.query;
	$effect(() => {
		if (route.query !== left && untrack(() => size.covers)) stage.docked = undefined;
		left = route.query;
	});

	function showChat(id: string) {
		if (!stage.inChat) go(stage.session ? chatPath(stage.session) : '/');
		if (size.covers) stage.docked = undefined;
		else stage.open(id);
	}
</script>

<div
	class={['stage', { fills }]}
	hidden={!shown}
	role={fills ? 'main' : 'complementary'}
	aria-label={shown && titleOf(shown)}
	style:width={fills ? undefined : `${size.width}px`}
>
	{#if shown}
		{const id = $derived(shown)}
		{#if !fills}<Handle width={size.width} {least} most={size.most} resize={size.resize} />{/if}
		<TopBar inner={!fills}>
			<div class="title">
				{#if app}<Icon {app} />{/if}
				<svelte:element this={fills ? 'h1' : 'h2'} class="truncate">{titleOf(id)}</svelte:element>
			</div>
			<IconButton icon={RotateCcw} label={t('Reload the app')} onclick={() => reload(id)} />
			{#if !full}
				{#if !fills}<IconButton icon={Maximize} label={t('Full size')} href={appPath(id)} />{/if}
				<IconButton icon={X} label={t('Close the app')} onclick={() => (stage.docked = undefined)} />
			{:else if !narrow.current}
				<IconButton icon={PanelRight} label={t('Show beside the chat')} onclick={() => showChat(id)} />
			{/if}
		</TopBar>
		{#if !apps.value}
			{#if apps.error}<Empty title={apps.error} />{/if}
		{:else if !app || !opens(app)}
			<Empty
				icon={Blocks}
				title={!app || app.status === 'removed'
					? t('There is no such app')
					: app.manifest.page
						? t('This app is switched off')
						: t('An extension has no page')}
				help={app?.problem}
			>
				{#snippet action()}<Button href="/apps">{t('Apps')}</Button>{/snippet}
			</Empty>
		{/if}
	{/if}
	{#each reloads as [id, count] (id)}
		{const its = $derived(appNamed(id))}
		{#if its && opens(its)}
			<div class="frame" hidden={id !== shown}>
				{#key `${its.digest} ${count}`}<Frame {id} showChat={() => showChat(id)} reload={() => reload(id)} />{/key}
			</div>
		{/if}
	{/each}
</div>

<style>
	:is(.stage, .frame):not([hidden]) {
		display: flex;
		flex-direction: column;
		min-width: 0;
		min-height: 0;
	}

	.stage {
		position: relative;
		flex: none;
		border-left: 1px solid var(--line);
	}

	.fills,
	.frame {
		flex: 1;
		border: 0;
	}

	.title {
		display: flex;
		flex: 1;
		gap: 8px;
		align-items: center;
		min-width: 0;
		padding: 0 4px;
	}

	.truncate {
		font-weight: 550;
	}
</style>

<!-- @component The session's files, and what its runs did. It stands beside the chat, or in its place where both do not fit. -->
<script lang="ts">
	import X from '@lucide/svelte/icons/x';
	import { Tabs } from 'bits-ui';
	import { api, body, byId } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { composing } from '../ui/keys';
	import Changes from './Changes.svelte';
	import Files from './Files.svelte';
	import Handle from './Handle.svelte';
	import { panel } from './panel.svelte';
	import Runs from './Runs.svelte';
	import { least, Width } from './width.svelte';

	let { session }: { session: string } = $props();

	/** Milliseconds between two looks at a session that is at work. */
	const glance = 1500;

	let room = $state(innerWidth);
	const { covers, width, most, resize } = $derived(new Width(() => room));

	// Whatever a run does is an event, so the views fetch again when the number of the latest one changes.
	const summary = new Query(() => body(api.GET('/api/sessions/{id}', byId(session))), 'sessions');
	const revision = $derived(summary.value?.seq ?? 0);
	const working = $derived(summary.value?.busy && !summary.value.waiting);
	$effect(() => {
		if (!working) return;
		const timer = setInterval(() => !document.hidden && summary.refresh(), glance);
		return () => clearInterval(timer);
	});

	const tabs = $derived({ files: t('Files'), changes: t('Changes'), trace: t('Trace'), requests: t('Requests') });

	function measure({ parentElement }: HTMLElement) {
		if (!parentElement) return;
		const observer = new ResizeObserver(() => (room = parentElement.clientWidth));
		observer.observe(parentElement);
		return () => observer.disconnect();
	}

	/** Gives the focus back to whatever opened the panel. */
	function lendFocus(aside: HTMLElement) {
		const opener = document.activeElement;
		return () =>
			queueMicrotask(() => {
				const lost = document.activeElement === document.body || aside.contains(document.activeElement);
				if (lost && opener instanceof HTMLElement) opener.focus();
			});
	}

	/** What lies underneath is out of reach of the keyboard too. */
	function cover(aside: HTMLElement) {
		const under = [...(aside.parentElement?.children ?? [])].filter((sibling) => sibling !== aside);
		for (const element of under) element.toggleAttribute('inert', true);
		if (!aside.contains(document.activeElement)) aside.focus();
		return () => under.forEach((element) => element.removeAttribute('inert'));
	}

	function escape(event: KeyboardEvent) {
		if (event.key !== 'Escape' || event.defaultPrevented || composing(event)) return;
		event.preventDefault();
		panel.open = false;
	}
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<aside
	aria-label={t('Side panel')}
	tabindex="-1"
	class={{ covers }}
	style:width={covers ? undefined : `${width}px`}
	onkeydown={escape}
	{@attach measure}
	{@attach lendFocus}
	{@attach covers && cover}
>
	{#if !covers}<Handle {width} {least} {most} {resize} />{/if}
	<Tabs.Root bind:value={panel.tab} class="tabs">
		<header>
			<Tabs.List aria-label={t('Side panel')}>
				{#each Object.entries(tabs) as [value, label] (value)}<Tabs.Trigger {value}>{label}</Tabs.Trigger>{/each}
			</Tabs.List>
			<IconButton icon={X} label={t('Close the side panel')} onclick={() => (panel.open = false)} />
		</header>
		<!-- The files stay as they are while another tab is looked at. -->
		<Tabs.Content value="files" tabindex={-1}><Files {session} {revision} /></Tabs.Content>
		<Tabs.Content value="changes" tabindex={-1}>
			{#if panel.tab === 'changes'}{#key session}<Changes
						{session}
						{revision}
						fixed={!!summary.value?.parent_id}
					/>{/key}{/if}
		</Tabs.Content>
		{#each ['trace', 'requests'] as const as tab (tab)}
			<Tabs.Content value={tab} tabindex={-1}>
				{#if panel.tab === tab}<Runs {session} {revision} {tab} />{/if}
			</Tabs.Content>
		{/each}
	</Tabs.Root>
</aside>

<style>
	aside {
		position: relative;
		display: flex;
		flex: none;
		border-left: 1px solid var(--line);
		outline: none;
		background: var(--surface);

		:global(:is(.tabs, [role='tabpanel']:not([hidden]))) {
			display: flex;
			flex: 1;
			flex-direction: column;
			min-width: 0;
			min-height: 0;
			outline: none;
		}
	}

	.covers {
		position: absolute;
		z-index: 10;
		inset: 0;
		border: 0;
	}

	header {
		display: flex;
		flex: none;
		align-items: center;
		justify-content: space-between;
		height: var(--bar);
		padding: 0 12px;

		:global([role='tablist']) {
			display: flex;
		}

		:global([role='tab']) {
			height: var(--control);
			padding: 0 10px;
			border-radius: var(--radius);
			font-weight: 500;
			color: var(--ink-soft);
		}

		:global([role='tab']:is(:hover, [aria-selected='true'])) {
			color: var(--ink);
		}

		:global([aria-selected='true']) {
			background: var(--selected);
		}
	}
</style>

<!-- @component One load of an app's page. Only the document that Keel put in the frame gets the bridge. -->
<script lang="ts">
	import X from '@lucide/svelte/icons/x';
	import { untrack } from 'svelte';
	import type { News } from '../../../internal/miniapp/sdk/bridge';
	import { connection } from '../api/connection.svelte';
	import { language, t } from '../lang/lang.svelte';
	import { family, isDark } from '../theme/theme.svelte';
	import tokens from '../theme/tokens.css?raw';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Notice from '../ui/Notice.svelte';
	import { appNamed, stage, titleOf } from './apps.svelte';
	import { serve } from './bridge';
	import { recorder } from './recorder.svelte';

	let props: { id: string; showChat: () => void; reload: () => void } = $props();

	const { id, showChat, reload } = untrack(() => ({ ...props }));
	const theme = $derived(isDark() ? 'dark' : 'light');
	const src = untrack(() => `/api/apps/${id}/page?theme=${theme}&language=${language()}`);

	let frame = $state<HTMLIFrameElement>();
	let port = $state.raw<MessagePort>();
	let fault = $state('');
	let loads = $state(0);
	/** The page has gone elsewhere, or was never served. */
	let lost = $state(false);

	const tell = (news: News) => port?.postMessage(news);

	function onmessage({ source, data, ports: [offered] }: MessageEvent) {
		if (!frame || source !== frame.contentWindow || data !== 'keel' || !offered) return;
		if (port) return void (lost = true);
		serve(id, offered, { showChat, showFault: (message) => (fault = message) });
		port = offered;
	}

	$effect(() => {
		const open = port;
		if (lost) open?.close();
		return () => open?.close();
	});

	// A refusal loads like any page, but never says hello.
	$effect(() => {
		if (loads > 1) lost = true;
		if (loads === 0 || port) return;
		const timer = setTimeout(() => (lost = true), 5000);
		return () => clearTimeout(timer);
	});

	$effect(() => {
		void family.value;
		const style = getComputedStyle(document.documentElement);
		const names = tokens.match(/--[\w-]+(?=:)/g) ?? [];
		const variables = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));
		tell({ kind: 'look', look: { theme, language: language(), variables } });
	});

	const version = $derived([appNamed(id)?.revision, connection.returns, theme, family.value, language()].join());
	let seen = untrack(() => version);
	$effect(() => {
		if (!port || version === seen) return;
		seen = version;
		tell({ kind: 'change' });
	});

	const recording = $derived(JSON.stringify(recorder.stateOf(id)));
	$effect(() => tell({ kind: 'recording', recording: JSON.parse(recording) }));

	$effect(() => {
		const mine = stage.mail.filter(({ app }) => app === id);
		if (!port || lost || mine.length === 0) return;
		stage.mail = stage.mail.filter(({ app }) => app !== id);
		for (const { news } of mine) tell(news);
	});
</script>

<svelte:window {onmessage} />

{#if lost}
	<Empty title={t('This app’s page is gone')} help={t('It left its frame, or could not be loaded.')}>
		{#snippet action()}<Button onclick={reload}>{t('Reload the app')}</Button>{/snippet}
	</Empty>
{:else}
	<iframe
		bind:this={frame}
		{src}
		title={titleOf(id)}
		sandbox="allow-scripts allow-forms allow-modals"
		style:opacity={port ? 1 : 0}
		onload={() => loads++}
	></iframe>
{/if}
{#if fault}
	<div class="fault">
		<Notice tone="bad">
			{fault}
			{#snippet action()}<IconButton small icon={X} label={t('Dismiss')} onclick={() => (fault = '')} />{/snippet}
		</Notice>
	</div>
{/if}

<style>
	iframe {
		flex: 1;
		width: 100%;
		min-height: 0;
		border: 0;
	}

	.fault {
		max-height: 30%;
		margin: 8px 12px 12px;
		overflow-y: auto;
	}
</style>

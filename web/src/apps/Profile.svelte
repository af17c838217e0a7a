<!-- @component Who a package is, and facts about it, which are given as the terms of a list. -->
<script lang="ts">
	import type { Snippet } from 'svelte';
	import type { Api } from '../api/client';
	import { said } from './apps.svelte';
	import Icon from './Icon.svelte';

	let { app, children }: { app: { icon?: string; manifest: Api<'Manifest'> }; children: Snippet } = $props();
</script>

<div>
	<Icon {app} size={44} />
	<p><strong>{said(app.manifest.name)}</strong><span class="soft">{said(app.manifest.description)}</span></p>
</div>
<dl>{@render children()}</dl>

<style>
	div {
		display: flex;
		gap: 12px;
		align-items: center;
	}

	p,
	dl {
		display: grid;
		overflow-wrap: anywhere;
	}

	dl {
		grid-template-columns: auto minmax(0, 1fr);
		gap: 8px 20px;

		:global(dt) {
			color: var(--ink-soft);
		}
	}
</style>

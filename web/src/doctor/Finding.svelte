<script lang="ts">
	import CircleAlert from '@lucide/svelte/icons/circle-alert';
	import CircleCheck from '@lucide/svelte/icons/circle-check';
	import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
	import type { Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import { settingsPages } from '../settings/pages';
	import Button from '../ui/Button.svelte';

	let { check }: { check: Api<'Check'> } = $props();

	const state = $derived.by(() => {
		if (!check.ok) return { tone: 'bad', icon: CircleAlert, label: t('Failed') };
		if (check.warning) return { tone: 'warn', icon: TriangleAlert, label: t('Warning') };
		return { tone: 'good', icon: CircleCheck, label: t('Passed') };
	});

	/** Each check's title, and the page of the settings where it is mended. */
	const subjects: Record<string, [title: string, page?: string]> = $derived({
		config: [t('Configuration')],
		store: [t('Database')],
		sandbox: [t('Sandbox')],
		secrets: [t('Secrets')],
		model: [t('Model'), 'models'],
		budget: [t('Budget'), 'models'],
		agent: [t('Agent'), 'agents'],
		skills: [t('Skills'), 'skills'],
		mcp: ['MCP', 'mcp'],
		lsp: [t('Language servers'), 'lsp'],
		web: [t('Web and browser'), 'web'],
		channels: [t('Channels'), 'channels'],
		projects: [t('Projects'), 'projects'],
		desktop: [t('Desktop tools'), 'desktop-tools'],
		apps: [t('Apps')],
		cluster: [t('Cluster')],
		embeddings: [t('Model for embeddings'), 'memory'],
		reflection: [t('Reflection'), 'memory'],
		digest: [t('Daily digest'), 'memory'],
		...Object.fromEntries(
			['vision', 'image', 'transcription', 'speech'].map((route) => [route, [t('Images and voice'), 'media']]),
		),
	});
	const [title, page] = $derived(subjects[check.name] ?? [check.name]);
	const remedy = $derived(state.tone !== 'good' && settingsPages().find(({ name }) => name === page));
</script>

<li>
	<span class="icon" data-tone={state.tone} role="img" aria-label={state.label}><state.icon size={16} /></span>
	<div>
		<h3>{title}</h3>
		<p class="soft">
			{#each check.detail.split('`') as part, index (index)}
				{#if index % 2}<code>{part}</code>{:else}{part}{/if}
			{/each}
		</p>
		{#if remedy}<Button small href="/settings/{remedy.name}">{t('Open {page}', { page: remedy.title })}</Button>{/if}
	</div>
</li>

<style>
	li {
		display: flex;
		gap: 12px;
		padding: 12px;

		&:not(:last-child) {
			border-bottom: 1px solid var(--line);
		}
	}

	.icon {
		display: flex;
		padding-top: 2px;
		color: var(--tone);
	}

	div {
		min-width: 0;
	}

	h3 {
		font-weight: 500;
	}

	p {
		font-size: var(--type-small);
		white-space: pre-line;

		&:not(:last-child) {
			margin-bottom: 8px;
		}
	}

	code {
		color: var(--ink);
	}
</style>

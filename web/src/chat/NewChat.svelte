<!-- @component The first page: a new chat, below Home if that has anything to tell. -->
<script lang="ts">
	import ChevronDown from '@lucide/svelte/icons/chevron-down';
	import Folder from '@lucide/svelte/icons/folder';
	import type { Api } from '../api/client';
	import { agentNamed, defaultAgent } from '../api/shared';
	import Composer from '../composer/Composer.svelte';
	import { draftOf } from '../composer/draft.svelte';
	import { go, route } from '../frame/route.svelte';
	import TopBar from '../frame/TopBar.svelte';
	import { Home } from '../home/home.svelte';
	import { t } from '../lang/lang.svelte';
	import { branchOf, tree } from '../team/tree';
	import Avatar from '../ui/Avatar.svelte';
	import Button from '../ui/Button.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Menu from '../ui/Menu.svelte';

	const draft = draftOf();
	const home = new Home();

	const agent = $derived(route.query.get('agent') ?? defaultAgent);
	const profile = $derived(agentNamed(agent));
	const atHome = $derived(agent === defaultAgent && !home.isEmpty);
	const project = $derived(branchOf(draft.value.settings.project_id)?.project);
	/** The draft's choice holds until the projects are known, and it is not among them. */
	const project_id = $derived(tree.value ? project?.id : draft.value.settings.project_id);
	const place = $derived(project_id ? (project?.name ?? '…') : t('Workspace'));

	/** Full access is given to one agent in one place, and no draft keeps it. */
	let consent: Api<'Changed'> | undefined = $derived((void [agent, project_id], undefined));

	function choose(changed: Api<'Changed'>) {
		if (changed.mode) consent = changed.confirm_full ? changed : undefined;
		if (!changed.confirm_full) draft.choose(changed);
	}

	const places = $derived([
		...[undefined, ...(tree.value ?? []).map(({ project }) => project)].map((each) => ({
			label: each?.name ?? t('Workspace'),
			help: each?.path ?? t('Keel’s own folder for chats'),
			checked: each?.id === project_id,
			run: () => draft.choose({ project_id: each?.id }),
		})),
		{ label: t('Add a project…'), apart: true, run: () => go('/settings/projects') },
	]);
</script>

<TopBar title={atHome ? t('Home') : undefined} />
<div class={['start', { atHome }]}>
	{#if atHome}<div class="home"><Lazy load={() => import('../home/Feed.svelte')} {home} /></div>{:else}
		<div class="greeting">
			<Avatar {agent} size={44} />
			<h1>{agent === defaultAgent ? t('What shall we work on?') : profile?.name || agent}</h1>
			<p class="soft">
				{(agent !== defaultAgent && profile?.description) ||
					t('Ask anything, drop in a file, or type / for commands and @ for files.')}
			</p>
		</div>{/if}
	<Composer {draft} settings={{ ...draft.value.settings, agent, project_id, ...consent }} onchoose={choose} />
	<div class="place">
		<Menu label={t('Where it works')} items={places} align="start">
			{#snippet trigger(props)}
				<Button small kind="quiet" icon={Folder} aria-label={t('Works in: {place}', { place })} {...props}>
					<span class="truncate">{place}</span><ChevronDown size={14} />
				</Button>
			{/snippet}
		</Menu>
	</div>
	{#if agent === defaultAgent && !atHome}
		<p class="hint soft">{t('Reminders, results and anything that needs you will appear on this page.')}</p>
	{/if}
</div>

<style>
	.start {
		display: flex;
		flex: 1;
		flex-direction: column;
		justify-content: center;
		min-height: 0;
		padding-bottom: 14vh;
	}

	.atHome {
		padding-bottom: 8px;
	}

	.home {
		flex: 1;
		min-height: 0;
	}

	.hint {
		padding: 24px 24px 0;
		font-size: var(--type-small);
		text-align: center;
	}

	.greeting {
		display: grid;
		gap: 8px;
		justify-items: center;
		padding: 0 24px 28px;
		text-align: center;
		overflow-wrap: anywhere;
	}

	h1 {
		margin-top: 8px;
		font-size: var(--type-display);
		letter-spacing: -0.02em;
	}

	.place {
		width: min(var(--column), 100% - 32px);
		margin: -8px auto 0;
		padding: 0 8px;
	}

	@media (max-width: 800px) {
		.start {
			padding-bottom: 8px;
		}

		.greeting {
			min-height: 0;
			margin-block: auto;
			overflow: hidden;
		}

		.hint {
			padding-top: 4px;
		}

		h1 {
			font-size: var(--type-title);
		}
	}
</style>

<!-- @component Says whose chat this is in a project's team, and leads to the rest of it. -->
<script lang="ts">
	import Compass from '@lucide/svelte/icons/compass';
	import Kanban from '@lucide/svelte/icons/square-kanban';
	import type { Api } from '../api/client';
	import { chatPath } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Chip from './Chip.svelte';
	import Face from './Face.svelte';
	import { few } from './few';
	import Mentions from './Mentions.svelte';
	import { projectPath } from './paths';
	import { branchOf } from './tree';

	let { session }: { session: Api<'Session'> } = $props();

	const branch = $derived(branchOf(session.project_id));
	const leads = $derived(branch?.leader.session_id === session.id);
	const worker = $derived(branch?.workers.find(({ session_id }) => session_id === session.id));
	const post = $derived.by(() => {
		if (session.post === 'leader') return leads ? t('Leader') : t('Former leader');
		if (!worker) return t('Former worker');
		return [t('Worker'), worker.role, worker.card && `@#${worker.card}`].filter(Boolean).join(' · ');
	});
	const { shown, hidden } = $derived(few(leads ? (branch?.workers ?? []) : [], 3));
</script>

{#if branch}
	<nav aria-label={t('Team')}>
		<Face name={session.post === 'worker' ? (worker?.name ?? session.title) : undefined} />
		<p class="soft truncate"><Mentions text={post} /></p>
		<div class="workers">
			{#each shown as each (each.session_id)}<Chip worker={{ ...each, role: undefined }} />{/each}
			{#if hidden > 0}
				<Button small kind="quiet" href={projectPath(branch.project.id, 'team')}>
					{t('{count} more', { count: hidden })}
				</Button>
			{/if}
		</div>
		{#if !leads}<Button small kind="quiet" icon={Compass} href={chatPath(branch.leader.session_id)}>
				{t('Leader')}
			</Button>{/if}
		<Button small kind="quiet" icon={Kanban} href={projectPath(branch.project.id)}>{t('Board')}</Button>
	</nav>
{/if}

<style>
	nav {
		display: flex;
		flex: none;
		gap: 4px;
		align-items: center;
		margin-top: -6px;
		padding: 0 12px 6px 20px;
		border-bottom: 1px solid var(--line);
		font-size: var(--type-small);
		container-type: inline-size;
	}

	p {
		flex: 1;
		padding-left: 4px;
	}

	.workers {
		display: flex;
		gap: 4px;

		> :global(*) {
			max-width: 9rem;
		}

		@container (width < 46rem) {
			display: none;
		}
	}
</style>

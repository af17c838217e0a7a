<!-- @component A project's leader, its workers, and those who led before. -->
<script lang="ts">
	import { untrack } from 'svelte';
	import { api } from '../api/client';
	import { dateTime } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Section from '../settings/Section.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Member from './Member.svelte';
	import Nothing from './Nothing.svelte';
	import { teamOf } from './queries';
	import Replace from './Replace.svelte';
	import type { Branch, Teammate } from './tree';

	let { branch }: { branch: Branch } = $props();
	let replacing = $state(false);

	const id = untrack(() => branch.project.id);
	const team = teamOf(id);
	const waiting = $derived(team.value?.undelivered_reports);

	const line = (...parts: unknown[]) => parts.filter(Boolean).join(' · ');
	const since = ({ created_at }: Teammate) => t('Appointed {time}', { time: dateTime(created_at) });
	const byWorker = ({ session_id }: Teammate) => ({ params: { path: { id, worker: session_id } } });

	async function dismiss(worker: Teammate) {
		const text = t('It stops, and leaves its card and the team. Its chat goes to the archive.');
		if (await confirm({ title: t('Dismiss {name}?', { name: worker.name }), text, action: t('Dismiss the worker') }))
			await api.DELETE('/api/projects/{id}/workers/{worker}', byWorker(worker));
	}
</script>

<Section title={t('Leader')} help={t('You direct the leader, and it runs the team.')}>
	<Member
		leads
		member={branch.leader}
		detail={line(since(branch.leader), waiting && t('Reports that wait for it: {count}', { count: waiting }))}
	>
		<Button small onclick={() => (replacing = true)}>{t('Replace…')}</Button>
	</Member>
</Section>
<Section title={t('Workers')} help={t('Each has a chat of its own, in which you can talk to it.')}>
	{#each branch.workers as worker (worker.session_id)}
		<Member member={worker} detail={line(worker.role, worker.card ? `@#${worker.card}` : t('On no card'))}>
			{#if worker.light === 'running' || worker.light === 'needs_you'}
				<Button small onclick={() => api.POST('/api/projects/{id}/workers/{worker}/stop', byWorker(worker))}>
					{t('Stop')}
				</Button>
			{/if}
			<Button small kind="quiet" onclick={() => dismiss(worker)}>{t('Dismiss…')}</Button>
		</Member>
	{:else}
		<Nothing text={t('This project has no workers yet. Ask the leader for one.')} />
	{/each}
</Section>
<Loaded query={team}>
	{#snippet children({ former_leaders })}
		{#if former_leaders.length > 0}
			<Section title={t('Former leaders')} help={t('Their chats can still be read.')}>
				{#each former_leaders as member (member.session_id)}<Member
						leads
						member={{ ...member, light: 'idle' }}
						detail={since(member)}
					/>{/each}
			</Section>
		{/if}
	{/snippet}
</Loaded>
{#if replacing}<Replace {branch} onclose={() => (replacing = false)} />{/if}

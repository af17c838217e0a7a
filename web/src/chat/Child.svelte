<!-- @component One subagent: its task, what it is doing, and in the end its answer. -->
<script lang="ts">
	import ArrowUpRight from '@lucide/svelte/icons/arrow-up-right';
	import Check from '@lucide/svelte/icons/check';
	import CircleDashed from '@lucide/svelte/icons/circle-dashed';
	import Hand from '@lucide/svelte/icons/hand';
	import Minus from '@lucide/svelte/icons/minus';
	import CircleStop from '@lucide/svelte/icons/circle-stop';
	import X from '@lucide/svelte/icons/x';
	import { api, byId, type Api } from '../api/client';
	import { chatPath } from '../frame/route.svelte';
	import { compact, dollars, duration } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Spinner from '../ui/Spinner.svelte';
	import Fold from './Fold.svelte';
	import Prose from './Prose.svelte';

	let { child, session, doing }: { child: Api<'Child'>; session: string; doing?: string } = $props();

	const standing = $derived(
		{
			queued: { icon: CircleDashed, label: t('Queued') },
			running: { icon: undefined, label: t('Working…') },
			waiting: { icon: Hand, label: t('Waiting for you') },
			completed: { icon: Check, label: t('Done') },
			failed: { icon: X, label: t('Failed') },
			stopped: { icon: Minus, label: child.run_id ? t('Stopped') : t('Never started') },
		}[child.status],
	);
	const openRun = $derived(child.status === 'running' || child.status === 'waiting' ? child.run_id : undefined);
	const facts = $derived([
		child.took_ms && duration(child.took_ms),
		child.tokens && t('{count} tokens', { count: compact(child.tokens) }),
		child.cost && dollars(child.cost),
	]);
</script>

<div class="child" data-status={child.status}>
	<span class="mark" role="img" aria-label={standing.label} title={standing.label}>
		{#if standing.icon}<standing.icon size={14} />{:else}<Spinner />{/if}
	</span>
	<div class="about">
		<Fold>
			{#snippet line()}<span class="name">{child.name}</span><span class="truncate">{child.task}</span>{/snippet}
			<div class="answer">
				<p class="soft">{child.task}</p>
				{#if child.answer}<Prose text={child.answer} {session} />{/if}
				<p class="soft">{[standing.label, ...facts].filter(Boolean).join(' · ')}</p>
			</div>
		</Fold>
		{#if child.error}
			<p class="error">{child.error}</p>
		{:else if doing && child.status === 'running'}
			<code class="truncate soft">{doing}</code>
		{/if}
	</div>
	{#if openRun}
		<IconButton
			small
			icon={CircleStop}
			label={t('Stop {name}', { name: child.name })}
			onclick={() => api.POST('/api/runs/{id}/stop', byId(openRun))}
		/>
	{/if}
	{#if child.session_id}
		<IconButton
			small
			icon={ArrowUpRight}
			label={t('Open {name}', { name: child.name })}
			href={chatPath(child.session_id)}
		/>
	{/if}
</div>

<style>
	.child {
		display: flex;
		gap: 4px;
		align-items: start;
		padding: 4px 4px 4px 10px;
		font-size: var(--type-small);
	}

	.mark {
		display: grid;
		place-items: center;
		width: 16px;
		height: var(--control-small);
		margin-right: 4px;
		color: var(--ink-soft);

		[data-status='completed'] & {
			color: var(--good);
		}

		[data-status='waiting'] & {
			color: var(--warn);
		}

		[data-status='failed'] & {
			color: var(--bad);
		}
	}

	.about {
		flex: 1;
		min-width: 0;
	}

	.name {
		flex: none;
		font-weight: 500;
		color: var(--ink);
	}

	.answer {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 6px;
		padding-bottom: 4px;
		overflow-wrap: anywhere;
	}

	.error,
	code {
		display: block;
		padding-bottom: 4px;
		font-size: var(--type-caption);
	}

	.error {
		color: var(--bad);
	}
</style>

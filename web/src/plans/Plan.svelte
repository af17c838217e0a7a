<!-- @component One plan: its terms, its progress with the evidence, and its controls. -->
<script lang="ts">
	import ChevronLeft from '@lucide/svelte/icons/chevron-left';
	import History from '@lucide/svelte/icons/history';
	import MessageCircle from '@lucide/svelte/icons/message-circle';
	import Trash from '@lucide/svelte/icons/trash-2';
	import { untrack } from 'svelte';
	import { api, body, byId, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { chatPath, go, route } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Controls from './Controls.svelte';
	import Editor from './Editor.svelte';
	import { boardPath, markOf, planPath } from './plans';
	import Standing from './Standing.svelte';
	import Terms from './Terms.svelte';
	import Versions from './Versions.svelte';

	let { id }: { id: string } = $props();

	// A step's wait is a change of the sessions.
	const query = new Query(() => body(api.GET('/api/plans/{id}', byId(id))), 'work', 'sessions');
	let browsing = $state(false);
	/** The earlier version that the edit starts from, if any. */
	let reused = $state.raw<Api<'Edition'>>();

	const editable = $derived(!!query.value?.actions.includes('edit'));
	let editing = $state(false);
	// An edit that has begun stays if the plan moves on meanwhile. Saving it then says what stands in the way.
	$effect.pre(() => void (editing = route.query.has('edit') && (editable || untrack(() => editing))));

	function edit(from?: Api<'Edition'>) {
		[reused, browsing] = [from, false];
		go(`${planPath(id)}?edit`, { replace: true });
	}

	async function endEdit() {
		await query.refresh();
		go(planPath(id), { replace: true });
	}

	async function remove() {
		const it = byId(id);
		const text = t('Its work stops, and the transcripts of its steps are deleted too. What it has changed stays.');
		if (!(await confirm({ title: t('Delete this plan?'), text, action: t('Delete') }))) return;
		go(boardPath);
		await api.DELETE('/api/plans/{id}', it);
	}
</script>

<div class="plan">
	<a class="back soft" href={boardPath}><ChevronLeft size={16} />{t('All plans')}</a>
	<Loaded {query}>
		{#snippet children(plan)}
			{const mark = $derived(markOf(plan))}
			<header>
				<div>
					<h2>{plan.terms.title}</h2>
					<Badge tone={mark.tone}>{mark.label}</Badge>
				</div>
				<span>
					<IconButton
						icon={MessageCircle}
						label={t('Open the chat that drafted it')}
						href={chatPath(plan.session_id)}
					/>
					<IconButton icon={History} label={t('Versions')} onclick={() => (browsing = true)} />
					<IconButton icon={Trash} label={t('Delete the plan')} onclick={remove} />
				</span>
			</header>
			{#if editing}
				{#key reused}<Editor {plan} from={reused ?? plan.latest} onclose={endEdit} />{/key}
			{:else}
				{#snippet controls()}<Controls {plan} onedit={() => edit()} />{/snippet}
				<div class="standing">
					<Standing {plan} />
					{#if plan.status !== 'draft'}{@render controls()}{/if}
				</div>
				<Terms terms={plan.terms} {plan} attempts={plan.attempts} />
				<!-- Approval comes after all that it approves. -->
				{#if plan.status === 'draft'}{@render controls()}{/if}
			{/if}
			{#if browsing}
				<Versions {id} onreuse={editable && plan.done === 0 ? edit : undefined} onclose={() => (browsing = false)} />
			{/if}
		{/snippet}
	</Loaded>
</div>

<style>
	.plan,
	.standing {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 20px;
	}

	.plan {
		width: min(var(--column), 100%);
		margin: 0 auto;
	}

	.standing {
		gap: 12px;
		padding: 16px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
	}

	.back {
		display: inline-flex;
		align-items: center;
		justify-self: start;
		min-height: 24px;
		margin: 0 0 -16px -4px;
		font-size: var(--type-small);
		text-decoration: none;

		&:hover {
			color: var(--ink);
		}
	}

	header {
		display: flex;
		gap: 12px;
		align-items: start;

		> div {
			display: flex;
			flex: 1;
			flex-wrap: wrap;
			gap: 4px 12px;
			align-items: center;
			min-width: 0;
		}

		> span {
			display: flex;
		}
	}

	h2 {
		font-size: var(--type-title);
		overflow-wrap: anywhere;
	}
</style>

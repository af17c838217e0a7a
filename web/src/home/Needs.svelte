<script lang="ts">
	import type { Api } from '../api/client';
	import { runNow, setActive } from '../automations/actions';
	import Record from '../automations/Record.svelte';
	import { automationPath, line, nextOf, stateOf } from '../automations/words';
	import { chatPath } from '../frame/route.svelte';
	import { dateTime, exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import { reviewPath } from '../memory/words';
	import Delivery from '../settings/channels/Delivery.svelte';
	import Pairing from '../settings/channels/Pairing.svelte';
	import Button from '../ui/Button.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import type { Home } from './home.svelte';
	import Part from './Part.svelte';

	let { home, needs }: { home: Home; needs: Api<'Needs'> } = $props();

	/** However many candidates wait, they are one thing to do. */
	const newest = $derived(needs.memories.items.slice(0, 1));
	const lists = $derived({ ...needs, memories: { items: newest, count: newest.length } });
</script>

<Part title={t('Needs you')} {lists} onmore={home.showMore}>
	{#snippet cards()}
		<!-- A card that moves up is made anew, so that it is not yet armed under the second half of a double click. -->
		{#each needs.approvals.items as { wait, card, title, session_id, asked_at }, place (wait.id + place)}
			<div class="asking" role="group" aria-label={title || t('Untitled')}>
				<p class="soft">
					<span class="truncate">{line(title || t('Untitled'), dateTime(asked_at))}</span>
					<Button small kind="quiet" href={chatPath(session_id)}>{t('Open the chat')}</Button>
				</p>
				<Lazy load={() => import('../chat/WaitCard.svelte')} {wait} {card} />
			</div>
		{/each}
		{#each needs.plans.items as plan, place (plan.id + place)}<Lazy
				load={() => import('../plans/PlanCard.svelte')}
				{plan}
			/>{/each}
	{/snippet}
	{#each needs.pairings.items as pairing (pairing.code)}
		<div>
			<p class="hint soft">
				{t('Asking to be let in')} · {t(
					'A person gets the code from the bot. Go by that, since anybody can take any name.',
				)}
			</p>
			<Pairing {pairing} onchange={home.query.refresh} />
		</div>
	{/each}
	{#each needs.undelivered.items as delivery (delivery.id)}<Delivery {delivery} onchange={home.query.refresh} />{/each}
	{#each needs.failing.items as automation (automation.id)}
		{const { id, name, words, last } = $derived(automation)}
		<Record
			title={name}
			href={automationPath(id)}
			standing={stateOf(automation)}
			detail={line(words, nextOf(automation))}
			reason={last?.reason}
		>
			{#snippet actions()}
				<Button small kind="quiet" onclick={() => setActive(automation, false)}>{t('Pause')}</Button>
				<Button small onclick={() => runNow(automation)}>{t('Run now')}</Button>
			{/snippet}
		</Record>
	{/each}
	{#each newest as { id, text } (id)}
		<Record
			title={t('Memories to review: {count}', { count: exact(needs.memories.count) })}
			href={reviewPath}
			detail={text}
		>
			{#snippet actions()}<Button small href={reviewPath}>{t('Review')}</Button>{/snippet}
		</Record>
	{/each}
</Part>

<style>
	p {
		font-size: var(--type-small);
	}

	.asking {
		margin-bottom: 4px;

		p {
			display: flex;
			align-items: center;
			justify-content: space-between;
			margin-bottom: 2px;
		}
	}

	.hint {
		margin: 12px 16px -8px;
	}
</style>

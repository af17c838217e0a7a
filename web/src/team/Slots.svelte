<!-- @component The workers on a card, each in its role. -->
<script lang="ts">
	import Plus from '@lucide/svelte/icons/plus';
	import X from '@lucide/svelte/icons/x';
	import { api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Section from '../settings/Section.svelte';
	import Button from '../ui/Button.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Member from './Member.svelte';
	import NewSlot from './NewSlot.svelte';
	import Nothing from './Nothing.svelte';
	import type { Teammate } from './tree';
	import type { Card } from './words';

	let { card, workers }: { card: Card; workers: Teammate[] } = $props();
	let adding = $state(false);

	const seated = $derived(workers.filter((worker) => worker.card === card.number));
	const active = $derived(card.status === 'active');
	const nobody = $derived(
		!active
			? t('A closed card takes no worker.')
			: workers.length === 0
				? t('This project has no workers yet. Ask the leader for one.')
				: t('No worker is on this card.'),
	);

	const free = (worker: string) =>
		api.DELETE('/api/cards/{number}/slots/{worker}', { params: { path: { number: card.number, worker } } });
</script>

<Section title={t('Slots')}>
	{#snippet actions()}
		{#if active && workers.length > 0}<Button small icon={Plus} onclick={() => (adding = true)}>
				{t('Assign a worker')}
			</Button>{/if}
	{/snippet}
	{#each seated as worker (worker.session_id)}
		<Member member={worker} detail={worker.role}>
			<IconButton small icon={X} label={t('Free the slot')} onclick={() => free(worker.session_id)} />
		</Member>
	{:else}
		<Nothing text={nobody} />
	{/each}
</Section>
{#if adding}<NewSlot {card} {workers} onclose={() => (adding = false)} />{/if}

<!-- @component The turns. It stays at the end while the reader does, and otherwise where the reader is. -->
<script lang="ts">
	import ArrowDown from '@lucide/svelte/icons/arrow-down';
	import { tick, untrack } from 'svelte';
	import { route } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import { attempt, toast } from '../ui/toast.svelte';
	import Waiting from '../ui/Waiting.svelte';
	import type { Conversation } from './conversation.svelte';
	import Relayed from './Relayed.svelte';
	import Turn from './Turn.svelte';

	/** A record is the session of background work, which nobody goes on in. */
	let { conversation, record }: { conversation: Conversation; record: boolean } = $props();

	/** Within this many pixels of the end is at the end. */
	const leeway = 24;

	let scroller: HTMLElement;
	let following = $state(true);
	let selectedIn = $state<HTMLElement>();
	let lastTop = 0;

	const atEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < leeway;
	const elementOf = (number: number) => scroller.querySelector<HTMLElement>(`[data-turn="${number}"]`);

	export function follow() {
		following = true;
		scroller.scrollTop = scroller.scrollHeight;
		lastTop = scroller.scrollTop;
	}

	export async function jumpTo(number: number) {
		if (!(await conversation.reach(number))) return toast(t('That turn has been deleted.'));
		following = false;
		await tick();
		elementOf(number)?.scrollIntoView();
		elementOf(number)?.focus({ preventScroll: true });
		following = atEnd();
	}

	/** The turn that a link leads to. */
	const marked = $derived(Number(route.query.get('turn')));
	const shown = $derived(!!conversation.turns);

	$effect(() => {
		void route.query; // The same link, followed again, leads there again.
		if (shown && marked > 0) untrack(() => void attempt(() => jumpTo(marked)));
	});

	function onscroll() {
		if (!scroller) return; // The last event can come after the page is left.
		const rose = scroller.scrollTop < lastTop;
		following = atEnd() || (following && !rose);
		lastTop = scroller.scrollTop;
		const gap = scroller.querySelector<HTMLElement>('.gap:first-child button');
		if (rose && scroller.scrollTop < scroller.clientHeight) gap?.click();
	}

	/** What the reader unfolds stays under the pointer. */
	function onclick({ target }: Event) {
		if (!(target instanceof Element && target.closest('[aria-expanded]:not([aria-haspopup])'))) return;
		following = false;
		requestAnimationFrame(() => (following = !!scroller && atEnd()));
	}

	async function fill(number: number) {
		const top = () => elementOf(number)?.offsetTop ?? 0;
		const before = top();
		await conversation.fetchBefore(number);
		const scrolled = lastTop;
		await tick();
		if (scroller) scroller.scrollTop = scrolled + top() - before;
	}

	function resized(element: HTMLElement) {
		const observer = new ResizeObserver(() => (following ? follow() : (following = atEnd())));
		observer.observe(element);
		return () => observer.disconnect();
	}
</script>

<div class="frame">
	<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_click_events_have_key_events, a11y_no_noninteractive_element_interactions -->
	<section
		bind:this={scroller}
		aria-label={t('Conversation')}
		tabindex="0"
		{onscroll}
		onselectstart={() => (selectedIn = scroller)}
		onclickcapture={onclick}
		{@attach resized}
	>
		<div class="turns" {@attach resized}>
			{#each conversation.turns ?? [] as turn (turn.number)}
				{#if conversation.hasGapBefore(turn)}
					<div class="gap"><Button small onclick={() => fill(turn.number)}>{t('Show earlier turns')}</Button></div>
				{/if}
				<div aria-current={turn.number === marked ? 'location' : undefined}>
					{#if turn.input.relayed}<Relayed {turn} {conversation} />{:else}<Turn {turn} {conversation} {record} />{/if}
				</div>
			{:else}
				{#if conversation.turns}
					<Empty title={t('No turns yet')} help={t('Write a message below to begin.')} />
				{:else}
					<Waiting />
				{/if}
			{/each}
		</div>
	</section>
	{#if selectedIn}<Lazy load={() => import('../apps/Selection.svelte')} within={selectedIn} />{/if}
	{#if !following}
		<span class="end"><IconButton icon={ArrowDown} label={t('Go to the latest')} onclick={follow} /></span>
	{/if}
</div>

<style>
	.frame {
		position: relative;
		flex: 1;
		min-height: 0;
	}

	section {
		position: relative;
		height: 100%;
		overflow: hidden auto;
		outline-offset: -2px;
	}

	.turns {
		display: flex;
		flex-direction: column;
		gap: 16px;
		width: min(var(--column) - 16px, 100% - 32px);
		min-height: 100%;
		margin: 0 auto;
		padding: 16px 0 24px;
	}

	[aria-current] {
		margin: -6px -10px;
		padding: 6px 10px;
		border-radius: var(--radius-large);
		box-shadow: 0 0 0 2px color-mix(in srgb, var(--accent) 45%, transparent);

		> :global(article) {
			scroll-margin-top: 16px;
		}
	}

	.gap {
		text-align: center;
	}

	.end {
		position: absolute;
		bottom: 12px;
		left: 50%;
		display: flex;
		overflow: hidden;
		border: 1px solid var(--line-strong);
		border-radius: var(--radius-round);
		background: var(--surface-raised);
		box-shadow: var(--shadow-low);
		translate: -50%;

		&:has(:global(:focus-visible)) {
			outline: 2px solid var(--accent);
		}
	}
</style>

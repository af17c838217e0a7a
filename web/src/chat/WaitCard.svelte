<!-- @component An approval or a question. It never takes the focus, so no key meant for something else answers it. -->
<script lang="ts">
	import MessageCircleQuestion from '@lucide/svelte/icons/message-circle-question-mark';
	import ShieldAlert from '@lucide/svelte/icons/shield-alert';
	import { untrack } from 'svelte';
	import { api, byId, type Api } from '../api/client';
	import { draftOf } from '../composer/draft.svelte';
	import Diff from '../content/Diff.svelte';
	import Source from '../content/Source.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { composing } from '../ui/keys';
	import { attempt } from '../ui/toast.svelte';
	import Fields from './Fields.svelte';

	interface Props {
		wait: Api<'Wait'>;
		card: Api<'Card'>;
		/** Keeps the answer out of the browser's storage. Only the turn's own chat knows that there is no need. */
		withheld?: boolean;
	}

	let { wait, card, withheld = true }: Props = $props();

	/** A card may come up where the one before was, under the second half of a double click. */
	const armingTime = 600;
	let armed = $state(false);
	setTimeout(() => (armed = true), armingTime);

	const kept = draftOf(untrack(() => wait.id));
	const answer = $derived(kept.value.text);
	let choices = $state<string[]>([]);
	$effect(() => kept.withhold(withheld));

	const question = $derived(wait.question);
	/** The approval of a window holds for as long as its note says. */
	const mayLast = $derived(wait.needs?.some((need) => /^(view|operate):/.test(need)));

	const respond = (response: Api<'Response'>) =>
		api.POST('/api/approvals/{id}', { ...byId(wait.id), body: { ...response, source: 'web' } }).then(kept.forget);
	const reply = () => respond(question ? { answer, choices } : { decision: 'deny', answer });

	function onkeydown(event: KeyboardEvent) {
		if (event.key === 'Enter' && !composing(event) && answer.trim()) void attempt(reply);
	}
</script>

<section aria-label={question ? t('Question') : t('Approval')} data-tone={question ? 'accent' : 'warn'}>
	<header role="status">
		{#if question}<MessageCircleQuestion size={18} />{:else}<ShieldAlert size={18} />{/if}
		<strong>{card.title}</strong>
	</header>

	{#if card.needs}
		<ul>
			{#each card.needs as need, index (index)}<li>{need}</li>{/each}
		</ul>
	{/if}
	{#if card.note}<p>{card.note}</p>{/if}
	{#if card.fields}<Fields fields={card.fields} />{:else if card.command}<Source
			text={card.command}
			language="bash"
			whole
			wrap
		/>{/if}
	{#if card.diff}<div class="diff"><Diff diff={card.diff} /></div>{/if}

	<fieldset disabled={!armed}>
		{#if question?.options}
			<div class="options">
				{#each question.options as option, index (index)}
					{#if question.multiple}
						<label><input type="checkbox" value={option} bind:group={choices} />{option}</label>
					{:else}
						<button onclick={() => attempt(() => respond({ choices: [option] }))}>{option}</button>
					{/if}
				{/each}
			</div>
		{/if}

		{#if question}
			<div class="row">
				<input
					bind:value={() => answer, (text) => kept.change({ text })}
					aria-label={t('Your answer')}
					placeholder={t('Your answer')}
					{onkeydown}
				/>
				<Button kind="primary" disabled={!answer.trim() && choices.length === 0} onclick={reply}>{t('Answer')}</Button>
				<Button kind="quiet" onclick={() => respond({ decision: 'deny' })}>{t('Skip')}</Button>
			</div>
		{:else}
			<div class="row">
				<Button kind="primary" onclick={() => respond({ decision: 'once' })}>
					{mayLast ? t('Allow') : t('Allow once')}
				</Button>
				{#if wait.grants}
					<Button onclick={() => respond({ decision: 'session' })}>{t('Allow in this chat')}</Button>
					<Button onclick={() => respond({ decision: 'always' })}>{t('Always allow')}</Button>
				{/if}
				<div class="row denial">
					<input
						bind:value={() => answer, (text) => kept.change({ text })}
						aria-label={t('What to do instead')}
						placeholder={t('What to do instead')}
						{onkeydown}
					/>
					<Button onclick={reply}>{t('Deny')}</Button>
				</div>
			</div>
			<small class="soft">{card.lasting}</small>
		{/if}
	</fieldset>
</section>

<style>
	section {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 12px;
		padding: 16px;
		border: 1px solid color-mix(in srgb, var(--tone) 35%, transparent);
		border-radius: var(--radius-large);
		background: var(--surface-raised);
		box-shadow: var(--shadow-low);
		overflow-wrap: anywhere;
	}

	fieldset {
		display: contents;
	}

	header {
		display: flex;
		gap: 8px;
		color: var(--tone);
		line-height: 18px;

		strong {
			color: var(--ink);
			white-space: pre-wrap;
		}
	}

	ul {
		margin-top: -4px;
		padding-left: 26px;
	}

	p {
		white-space: pre-wrap;
	}

	.diff {
		max-height: 24rem;
	}

	.row {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;

		input {
			flex: 1 1 6rem;
		}
	}

	.denial {
		flex: 1 1 15rem;
	}

	.options {
		display: grid;
		gap: 6px;

		> * {
			display: flex;
			gap: 10px;
			align-items: center;
			padding: 8px 12px;
			border: 1px solid var(--line-strong);
			border-radius: var(--radius);
			cursor: pointer;

			&:hover {
				background: var(--hover);
			}
		}
	}

	small {
		font-size: var(--type-caption);
	}
</style>

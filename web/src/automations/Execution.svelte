<!-- @component One run of an automation, with its own result. -->
<script lang="ts">
	import { api, body, byId } from '../api/client';
	import Letter from '../chat/Letter.svelte';
	import { chatPath, go } from '../frame/route.svelte';
	import { compact, dateTime, dollars, duration, exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { attempt } from '../ui/toast.svelte';
	import Record from './Record.svelte';
	import { automationPath, line, statusOf, type Execution } from './words';

	interface Props {
		execution: Execution;
		/** Heads it with its automation's name, and leaves the figures to that one's history. */
		named?: boolean;
		/** How many ended alike, of which this is the latest. */
		count?: number;
	}

	let { execution, named, count = 1 }: Props = $props();
	const { id, automation_id, name, slot, slots, source, reason, plain, files, session_id } = $derived(execution);
	const { attempts, cost, tokens, started_at, ended_at, shortened } = $derived(execution);

	/** A result that is taller than this many pixels starts cut. */
	const room = 260;
	let height = $state(0);
	let fetched = $state.raw<Execution>();
	const whole = $derived(fetched?.id === id ? fetched : undefined);
	const text = $derived(whole?.result ?? execution.result ?? '');
	const long = $derived(height > room || shortened);

	const detail = $derived(
		named
			? line(dateTime(slot), count > 1 && t('The latest of {count}', { count: exact(count) }))
			: line(
					{ schedule: undefined, manual: t('Run by hand'), webhook: t('By webhook') }[source],
					slots > 1 && t('{count} times in a row', { count: exact(slots) }),
					attempts > 1 && t('{count} attempts', { count: attempts }),
					started_at && ended_at && duration(Date.parse(ended_at) - Date.parse(started_at)),
					tokens > 0 && t('{count} tokens', { count: compact(tokens) }),
					cost > 0 && dollars(cost),
				),
	);

	async function unfold() {
		fetched = whole ? undefined : await body(api.GET('/api/executions/{id}', byId(id)));
	}

	async function reply() {
		go(chatPath((await body(api.POST('/api/executions/{id}/conversation', byId(id)))).session_id));
	}
</script>

<Record
	title={named ? name : dateTime(slot)}
	href={named ? automationPath(automation_id) : undefined}
	standing={statusOf(execution)}
	{detail}
	{reason}
>
	{#snippet actions()}
		{#if session_id}<Button small kind="quiet" href={chatPath(session_id)}>{t('Transcript')}</Button>{/if}
		{#if !ended_at}
			<Button small onclick={() => api.POST('/api/executions/{id}/stop', byId(id))}>{t('Stop')}</Button>
		{:else if text || files}
			<Button small onclick={reply}>{t('Reply')}</Button>
		{/if}
	{/snippet}
	{#if text}
		<div class={{ cut: long && !whole }} style:max-height={whole ? undefined : `${room}px`}>
			<div bind:clientHeight={height}><Letter letter={{ text, plain }} /></div>
		</div>
		{#if long}<button class="soft" aria-expanded={!!whole} onclick={() => attempt(unfold)}>
				{whole ? t('Show less') : t('Show more')}
			</button>{/if}
	{/if}
	{#if files}<Letter letter={{ text: '', files }} />{/if}
</Record>

<style>
	.cut {
		overflow: clip;
		mask: linear-gradient(var(--ink) 80%, transparent);
	}

	button {
		justify-self: start;
		min-height: 24px;
		font-size: var(--type-small);
		font-weight: 500;
	}
</style>

<!-- @component What the server makes of a timetable while it is typed: its next times, or why it is wrong. -->
<script lang="ts">
	import { untrack } from 'svelte';
	import { api, body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Notice from '../ui/Notice.svelte';
	import { whenPaused } from '../ui/paused.svelte';
	import type { When } from './timing';
	import { line } from './words';

	let { when }: { when: When } = $props();

	/** Half a cron line is always wrong, so nothing is asked until the typing has paused for this many milliseconds. */
	const pause = 250;

	let settled = $state.raw(untrack(() => when));
	whenPaused(
		() => when,
		(typed) => (settled = typed),
		pause,
	);

	const forecast = new Query(() => body(api.POST('/api/automations/preview', { body: settled })), 'settings');
</script>

<div role="status">
	{#if forecast.error}
		<Notice tone="warn">{forecast.error}</Notice>
	{:else}
		<Notice>
			<strong>{forecast.value?.words ?? '…'}</strong>
			<p class="soft">
				{t('Next: {time}', { time: line(...(forecast.value?.next.slice(0, 3).map(({ words }) => words) ?? ['…'])) })}
			</p>
		</Notice>
	{/if}
</div>

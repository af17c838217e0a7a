<!-- @component The fields that say when an automation runs. -->
<script lang="ts">
	import { locale, t } from '../lang/lang.svelte';
	import Entry from '../settings/fields/Entry.svelte';
	import Labelled from '../settings/fields/Labelled.svelte';
	import Select from './Select.svelte';
	import { cronOf, type Repeat, type Timing } from './timing';

	let { timing = $bindable() }: { timing: Timing } = $props();
	const zones = $props.id();

	const repeats: [Repeat, string][] = $derived([
		['once', t('Once')],
		['daily', t('Every day')],
		['weekdays', t('Every weekday')],
		['weekly', t('Every week')],
		['monthly', t('Every month')],
		['every', t('At an interval')],
		['cron', t('By a cron line')],
		['webhook', t('When a webhook is called')],
	]);
	const units: [Timing['unit'], string][] = $derived([
		['s', t('seconds')],
		['m', t('minutes')],
		['h', t('hours')],
		['d', t('days')],
		['w', t('weeks')],
	]);

	/** The first of January 2023 was a Sunday. */
	const weekday = (day: number) => new Date(2023, 0, 1 + day).toLocaleString(locale(), { weekday: 'short' });

	/** A cron line starts as what the preset before it meant. */
	function choose(repeat: Repeat) {
		if (repeat === 'cron') timing.cron = cronOf(timing);
		timing.repeat = repeat;
	}
</script>

<div class="fields">
	<Select label={t('When')} options={repeats} bind:value={() => timing.repeat, choose} />
	{#if timing.repeat === 'once'}
		<Entry label={t('Date and time')} type="datetime-local" bind:value={timing.at} />
	{:else if timing.repeat === 'every'}
		<Labelled label={t('Every')}>
			{#snippet children(control)}<input
					{...control}
					type="number"
					min="1"
					required
					bind:value={timing.count}
				/>{/snippet}
		</Labelled>
		<Select label={t('Unit')} options={units} bind:value={timing.unit} />
	{:else if timing.repeat === 'cron'}
		<Entry label={t('Cron line')} help={t('Minute, hour, day, month, weekday')} bind:value={timing.cron} />
	{:else if timing.repeat !== 'webhook'}
		{#if timing.repeat === 'monthly'}
			<Labelled label={t('Day of the month')}>
				{#snippet children(control)}<input
						{...control}
						type="number"
						min="1"
						max="31"
						required
						bind:value={timing.day}
					/>{/snippet}
			</Labelled>
		{/if}
		<Entry label={t('Time of day')} type="time" bind:value={timing.time} />
	{/if}
	{#if timing.repeat !== 'webhook' && timing.repeat !== 'every'}
		<Entry
			label={t('Time zone')}
			list={zones}
			required={false}
			example={t('The server’s')}
			bind:value={timing.timezone}
		/>
		<datalist id={zones}>
			{#each Intl.supportedValuesOf('timeZone') as zone (zone)}<option value={zone}></option>{/each}
		</datalist>
	{/if}
</div>
{#if timing.repeat === 'weekly'}
	<div class="days" role="group" aria-label={t('Days of the week')}>
		{#each [1, 2, 3, 4, 5, 6, 0] as day (day)}
			<label>
				<input
					type="checkbox"
					value={day}
					required={timing.weekdays.length === 0}
					bind:group={timing.weekdays}
				/>{weekday(day)}
			</label>
		{/each}
	</div>
{/if}

<style>
	.fields {
		display: grid;
		grid-template-columns: repeat(auto-fill, minmax(12.5rem, 1fr));
		gap: 12px;
		align-items: start;
	}

	.days {
		display: flex;
		flex-wrap: wrap;
		gap: 8px 16px;
	}

	label {
		display: flex;
		gap: 6px;
		align-items: center;
	}
</style>

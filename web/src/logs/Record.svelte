<script lang="ts">
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import type { Api } from '../api/client';
	import { chatPath } from '../frame/route.svelte';
	import { locale, t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';

	let { record }: { record: Api<'LogRecord'> } = $props();

	const { label, tone } = $derived(
		{
			debug: { label: t('Debug'), tone: 'plain' as const },
			info: { label: t('Info'), tone: 'plain' as const },
			warn: { label: t('Warning'), tone: 'warn' as const },
			error: { label: t('Error'), tone: 'bad' as const },
		}[record.level],
	);
	const gist = $derived((record.fields.find(({ name }) => name === 'error') ?? record.fields[0])?.value);
	const clock = { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' } as const;
	const when = (at: string) => new Date(at).toLocaleString(locale(), { month: 'short', day: 'numeric', ...clock });
</script>

<details>
	<summary>
		<span class="arrow soft"><ChevronRight size={14} /></span>
		<span class="words">
			<span class="message">{record.message}</span>
			{#if gist}<span class="gist soft truncate">{gist}</span>{/if}
		</span>
		<span class="facts">
			<Badge {tone}>{label}</Badge>
			{#if record.time}<time class="soft" datetime={record.time}>{when(record.time)}</time>{/if}
		</span>
	</summary>
	<dl>
		{#each record.fields as { name, value }, index (index)}
			<dt class="soft">{name}</dt>
			<dd>
				{#if name === 'run' || name === 'session'}
					<a href={chatPath(value.replace(/-\d+$/, ''))}>{value}</a>
				{:else}{value}{/if}
			</dd>
		{:else}
			<dt class="soft">{t('No details')}</dt>
			<dd></dd>
		{/each}
	</dl>
</details>

<style>
	details {
		border-top: 1px solid var(--line);
		font-size: var(--type-small);
		line-height: 20px;

		&[open] .arrow {
			rotate: 90deg;
		}

		&[open] .gist {
			display: none;
		}
	}

	summary {
		display: grid;
		grid-template-columns: 14px minmax(0, 1fr) auto;
		gap: 4px 8px;
		align-items: start;
		padding: 8px 0;
		cursor: pointer;

		&::-webkit-details-marker {
			display: none;
		}
	}

	.arrow {
		display: flex;
		margin-top: 3px;
	}

	.message,
	.gist {
		display: block;
	}

	.message {
		font-weight: 500;
	}

	.facts {
		display: flex;
		gap: 8px;
		font-size: var(--type-caption);
		font-variant-numeric: tabular-nums;

		@media (width < 560px) {
			grid-column: 2;
		}
	}

	dl {
		display: grid;
		grid-template-columns: fit-content(30%) minmax(0, 1fr);
		gap: 4px 16px;
		padding: 0 0 12px 22px;
		font: var(--type-caption) / 20px var(--font-mono);
	}

	dd {
		white-space: pre-wrap;
	}
</style>

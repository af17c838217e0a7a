<!-- @component A unified diff, with the numbers of its lines before and after. -->
<script lang="ts">
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { rowsOf } from './diff';
	import Scroller from './Scroller.svelte';

	let { diff }: { diff: string } = $props();

	const step = 400;
	let most = $state(step);
	const rows = $derived(rowsOf(diff));
	const highest = $derived(rows.reduce((n, row) => Math.max(n, row.before ?? 0, row.after ?? 0), 10));
	const tags = { added: 'ins', removed: 'del', same: 'span', file: 'strong', gap: 'span', note: 'span' };
	const signs: Record<string, string> = { added: '+', removed: '−' };
</script>

<div class="diff">
	<Scroller label={t('Changes')}>
		<div class="rows" style:--digits={String(highest).length}>
			{#each rows.slice(0, most) as row, i (i)}
				<div class="row {row.kind}">
					{#if row.kind !== 'file'}
						<span class="gutter" data-before={row.before} data-after={row.after}></span>
						<span class="sign" aria-hidden="true">{signs[row.kind]}</span>
					{/if}
					<svelte:element this={tags[row.kind]} class="text">{row.text}</svelte:element>
				</div>
			{/each}
		</div>
	</Scroller>
	{#if rows.length > most}
		<Button small kind="quiet" onclick={() => (most += 5 * step)}>
			{t('Show more ({n} left)', { n: exact(rows.length - most) })}
		</Button>
	{/if}
</div>

<style>
	.diff {
		display: flex;
		flex-direction: column;
		min-width: 0;
		max-height: inherit;
		border-radius: var(--radius);
		background: var(--surface-sunken);
	}

	.rows {
		width: max-content;
		min-width: 100%;
		padding: 8px 0;
		font: var(--type-small) / 20px var(--font-mono);
		font-variant-ligatures: none;
		color: var(--ink);
		tab-size: 4;
	}

	.row {
		display: flex;
		padding: 0 16px 0 4px;
	}

	.gutter {
		display: flex;
		color: var(--ink-soft);

		&::before,
		&::after {
			content: attr(data-before);
			width: calc(var(--digits) * 1ch + 1ch);
			text-align: right;
		}

		&::after {
			content: attr(data-after);
		}
	}

	.sign {
		width: 3ch;
		color: var(--mark);
		text-align: center;
		user-select: none;
	}

	.text {
		text-decoration: none;
		white-space: pre;
	}

	.added {
		--mark: var(--good);
		background: var(--good-soft);
	}

	.removed {
		--mark: var(--bad);
		background: var(--bad-soft);
	}

	.file {
		padding: 4px 12px;
	}

	.gap,
	.note {
		color: var(--ink-soft);
	}
</style>

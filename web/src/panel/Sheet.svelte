<script lang="ts">
	import Scroller from '../content/Scroller.svelte';
	import { exact } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { tableOf } from './table';

	let { text, label }: { text: string; label: string } = $props();

	const mostColumns = 100;
	const step = 200;
	let most = $state(step);

	const { notes, header, rows, numeric, misquoted } = $derived(tableOf(text));
	const columns = $derived(header.slice(0, mostColumns));
</script>

<Scroller {label}>
	{#each notes as note, i (i)}<p>{note}</p>{/each}
	<table>
		<thead>
			<tr>
				<td class="soft number"></td>
				{#each columns as name, i (i)}<th class={{ number: numeric[i] }}>{name}</th>{/each}
			</tr>
		</thead>
		<tbody>
			{#each rows.slice(0, most) as row, n (n)}
				<tr>
					<td class="soft number">{n + 1}</td>
					{#each columns.keys() as i (i)}<td class={{ number: numeric[i] }}><span>{row[i]}</span></td>{/each}
				</tr>
			{/each}
		</tbody>
	</table>
</Scroller>
<footer class="soft">
	<span>
		{t('Rows: {rows} · Columns: {columns}', { rows: exact(rows.length), columns: exact(header.length) })}
		{#if header.length > mostColumns}· {t('The first {n} columns are shown.', { n: mostColumns })}{/if}
		{#if misquoted}· {t('A quotation mark is out of place near line {n}; check the source.', { n: misquoted })}{/if}
	</span>
	{#if rows.length > most}<Button small kind="quiet" onclick={() => (most += 2 * step)}>{t('Show more')}</Button>{/if}
</footer>

<style>
	p {
		position: sticky;
		left: 0;
		padding: 4px 20px;
		font-size: var(--type-small);
	}

	table {
		min-width: 100%;
		border-spacing: 0;
		font-size: var(--type-small);
		font-variant-numeric: tabular-nums;
	}

	thead {
		position: sticky;
		top: 0;
		background: var(--surface);
	}

	th,
	td {
		padding: 6px 12px;
		border-bottom: 1px solid var(--line);
		text-align: start;
		vertical-align: top;
		white-space: pre;

		&:first-child {
			width: 1px;
			padding: 6px 0 6px 20px;
			user-select: none;
		}

		&:last-child {
			padding-right: 20px;
		}
	}

	td span {
		display: inline-block;
		width: max-content;
		max-width: 24rem;
		white-space: pre-wrap;
	}

	.number {
		text-align: end;
	}

	footer {
		display: flex;
		flex: none;
		align-items: center;
		justify-content: space-between;
		min-height: 36px;
		padding: 4px 12px 4px 20px;
		font-size: var(--type-caption);
	}
</style>

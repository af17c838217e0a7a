<!-- @component Some rows of a workbook's sheet, with their numbers and the columns' letters. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import { gridOf, letters, mostColumns } from './grid';

	let { sheet, from }: { sheet: Api<'Sheet'>; from: number } = $props();

	const { width, cut, rows } = $derived(gridOf(sheet, from));
</script>

{#if cut}<p class="soft">{t('The first {n} columns are shown.', { n: mostColumns })}</p>{/if}
{#if rows.length === 0}
	<p class="soft">{t('No cell here has a value.')}</p>
{:else}
	<table>
		<thead>
			<tr>
				<td></td>
				{#each { length: width }, i (i)}<th scope="col">{letters(i + 1)}</th>{/each}
			</tr>
		</thead>
		<tbody>
			{#each rows as row, n (n)}
				<tr>
					<th scope="row">{from + n}</th>
					{#each row as { cell, rowspan, colspan }, i (i)}
						<td {rowspan} {colspan} data-type={cell?.type} title={cell?.comment ?? cell?.formula}>
							{#if cell}<span>{cell.type === 'pending' ? cell.formula : (cell.shown ?? cell.value)}</span>{/if}
						</td>
					{/each}
				</tr>
			{/each}
		</tbody>
	</table>
{/if}

<style>
	p {
		padding: 4px 20px;
		font-size: var(--type-small);
	}

	table {
		border-spacing: 0;
		font-size: var(--type-small);
		font-variant-numeric: tabular-nums;
	}

	th,
	td {
		min-width: 40px;
		padding: 4px 8px;
		border: solid var(--line);
		border-width: 0 1px 1px 0;
		vertical-align: top;
	}

	thead,
	tbody th {
		position: sticky;
		color: var(--ink-soft);
		background: var(--surface-sunken);
	}

	thead {
		top: 0;
		z-index: 1;
	}

	th {
		left: 0;
		font-weight: 500;
		text-align: center;
	}

	span {
		display: inline-block;
		width: max-content;
		max-width: 24rem;
		white-space: pre-wrap;
		overflow-wrap: anywhere;
	}

	[data-type='number'],
	[data-type='date'] {
		text-align: end;
	}

	[data-type='pending'] {
		color: var(--ink-soft);
	}

	[data-type='error'] {
		color: var(--bad);
	}
</style>

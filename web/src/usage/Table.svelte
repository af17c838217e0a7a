<script lang="ts">
	import type { Row } from './days';
	import { figures } from './figures';

	let { label, key, rows, name }: { label: string; key: string; rows: Row[]; name: (row: Row) => string } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div role="group" aria-label={label} tabindex="0">
	<table aria-label={label}>
		<thead class="soft">
			<tr>
				<th scope="col">{key}</th>
				{#each figures() as figure (figure.label)}<th scope="col">{figure.label}</th>{/each}
			</tr>
		</thead>
		<tbody>
			{#each rows as row (row)}
				<tr>
					<th scope="row">{name(row)}</th>
					{#each figures() as figure (figure.label)}<td>{figure.of(row)}</td>{/each}
				</tr>
			{/each}
		</tbody>
	</table>
</div>

<style>
	div {
		overflow-x: auto;
	}

	table {
		width: 100%;
		border-collapse: collapse;
		font-size: var(--type-small);
		font-variant-numeric: tabular-nums;
	}

	th,
	td {
		padding: 8px 0 8px 16px;
		border-bottom: 1px solid var(--line);
		font-weight: 400;
		text-align: end;
		white-space: nowrap;

		&:first-child {
			padding-left: 0;
			text-align: start;
		}
	}

	thead {
		font-size: var(--type-caption);
	}
</style>

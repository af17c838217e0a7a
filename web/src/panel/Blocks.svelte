<!-- @component The paragraphs and tables of a DOCX or a slide. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import Link from '../content/Link.svelte';
	import { t } from '../lang/lang.svelte';

	type Block = Api<'Block'>;

	let { blocks }: { blocks: Block[] } = $props();

	/** The rows of a table go together, and any other block is alone. */
	const groups = $derived(
		blocks.reduce((groups: Block[][], block) => {
			const last = groups.at(-1);
			if (block.cells && !block.first && last?.[0]?.cells) last.push(block);
			else groups.push([block]);
			return groups;
		}, []),
	);

	const labels = $derived({
		header: t('Page header'),
		footer: t('Page footer'),
		footnote: t('Footnote'),
		comment: t('Comment'),
		box: t('Text box'),
		notes: t('Speaker notes'),
		chart: t('Chart'),
	});
	const tags = { inserted: 'ins', deleted: 'del', footnote: 'sup', image: 'small' };
</script>

{#snippet words(spans: Block['spans'])}
	{#each spans ?? [] as { text, link, role, bold, italic, struck, script }, i (i)}
		<svelte:element this={role ? tags[role] : (script ?? 'span')} class={{ bold, italic, struck }}>
			{#if role === 'image'}[{text || t('Image')}]{:else if link}<Link href={link}>{text}</Link>{:else}{text}{/if}
		</svelte:element>
	{/each}
{/snippet}

<div class="blocks">
	{#each groups as group, i (i)}
		{const block = $derived(group[0] ?? {})}
		{#if block.cells}
			<table>
				<tbody>
					{#each group as row, n (n)}
						<tr>
							{#each row.cells ?? [] as { spans, columns, continues }, c (c)}
								<td colspan={columns} class={{ continues }}>{@render words(spans)}</td>
							{/each}
						</tr>
					{/each}
				</tbody>
			</table>
		{:else if block.aside}
			<p class="aside"><b>{labels[block.aside]} {block.marker}</b>{@render words(block.spans)}</p>
		{:else}
			<p
				class="line"
				role={block.heading ? 'heading' : undefined}
				aria-level={block.heading && block.heading + 2}
				style:--depth={block.depth ?? 0}
			>
				{#if block.marker}<span class="marker">{block.marker}</span>{/if}<span>{@render words(block.spans)}</span>
			</p>
		{/if}
	{/each}
</div>

<style>
	.blocks {
		font-size: var(--type-ui);
		line-height: 1.6;
		overflow-wrap: break-word;

		> * {
			margin-top: 8px;
		}
	}

	p,
	td {
		white-space: pre-wrap;
	}

	.line {
		display: flex;
		gap: 8px;
		padding-left: calc(var(--depth) * 20px);

		> span {
			min-width: 0;
		}
	}

	.marker {
		flex: none;
	}

	[role='heading'] {
		padding-top: 4px;
		font-weight: 600;

		&[aria-level='3'] {
			font-size: var(--type-heading);
		}

		&[aria-level='4'] {
			font-size: var(--type-lead);
		}
	}

	.aside {
		padding-left: 12px;
		border-left: 2px solid var(--line-strong);
		font-size: var(--type-small);
		color: var(--ink-soft);

		b {
			margin-right: 8px;
			font-weight: 600;
		}
	}

	table {
		border-bottom: 1px solid var(--line-strong);
		border-collapse: collapse;
	}

	td {
		padding: 4px 10px;
		border: solid var(--line-strong);
		border-width: 1px 1px 0;
		vertical-align: top;

		&.continues {
			border-top: 0;
		}
	}

	.bold {
		font-weight: 600;
	}

	.italic {
		font-style: italic;
	}

	.struck {
		text-decoration: line-through;
	}

	ins {
		color: var(--good);
	}

	del {
		color: var(--bad);
	}
</style>

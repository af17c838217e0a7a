<script lang="ts">
	import type { Token } from 'marked';
	import { t } from '../lang/lang.svelte';
	import Mentions from '../team/Mentions.svelte';
	import Code from './Code.svelte';
	import Formula from './Formula.svelte';
	import { nodes, unescaped } from './lexer';
	import Link from './Link.svelte';
	import Picture from './Picture.svelte';
	import Scroller from './Scroller.svelte';
	import { written } from './written';

	let { tokens }: { tokens: Token[] } = $props();

	const plain = { paragraph: 'p', blockquote: 'blockquote', strong: 'strong', em: 'em', del: 'del' };
</script>

{#snippet draw(tokens?: Token[])}
	{#each nodes(tokens) as token, i (i)}
		{#if token.type === 'text' && token.tokens}
			{@render draw(token.tokens)}
		{:else if token.type === 'text' && token.raw.includes('@#')}
			<span><Mentions text={unescaped(token.raw)} /></span>
		{:else if token.type === 'text'}
			<span {@attach written(unescaped(token.raw))}></span>
		{:else if token.type === 'escape'}
			{token.text}
		{:else if token.type === 'codespan'}
			<code {@attach written(token.text)}></code>
		{:else if token.type === 'br'}
			<br />
		{:else if token.type === 'hr'}
			<hr />
		{:else if token.type === 'checkbox'}
			<input type="checkbox" checked={token.checked} disabled aria-label={token.checked ? t('Done') : t('Not done')} />
		{:else if token.type === 'heading'}
			<!-- The page has the first level. -->
			<svelte:element this={`h${Math.min(token.depth + 1, 6)}`}>{@render draw(token.tokens)}</svelte:element>
		{:else if token.type === 'list'}
			<svelte:element
				this={token.ordered ? 'ol' : 'ul'}
				class={{ long: Number(token.start) + token.items.length > 10 }}
				start={token.start === '' ? undefined : token.start}
			>
				{@render draw(token.items)}
			</svelte:element>
		{:else if token.type === 'list_item'}
			<li class={{ task: token.task }}>{@render draw(token.tokens)}</li>
		{:else if token.type === 'link'}
			<Link href={unescaped(token.href)} title={token.title}>{@render draw(token.tokens)}</Link>
		{:else if token.type === 'image'}
			<Picture href={unescaped(token.href)} alt={unescaped(token.text)} />
		{:else if token.type === 'code'}
			<Code text={token.text} language={token.lang?.split(/[\s:{]/)[0]} />
		{:else if token.type === 'formula'}
			<Formula tex={token.text} display={token.display} />
		{:else if token.type === 'table'}
			<div class="table">
				<Scroller label={t('Table')}>
					<table>
						<thead>
							<tr>
								{#each token.header as cell, column (column)}
									<th style:text-align={cell.align}>{@render draw(cell.tokens)}</th>
								{/each}
							</tr>
						</thead>
						<tbody>
							{#each token.rows as row, number (number)}
								<tr>
									{#each row as cell, column (column)}
										<td style:text-align={cell.align}>{@render draw(cell.tokens)}</td>
									{/each}
								</tr>
							{/each}
						</tbody>
					</table>
				</Scroller>
			</div>
		{:else if token.type !== 'space' && token.type !== 'def' && token.type !== 'html'}
			<svelte:element this={plain[token.type]}>{@render draw(token.tokens)}</svelte:element>
		{/if}
	{/each}
{/snippet}

{@render draw(tokens)}

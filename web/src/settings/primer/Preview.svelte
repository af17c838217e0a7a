<script lang="ts">
	import { api, body, byId } from '../../api/client';
	import { Query } from '../../api/query.svelte';
	import { agentNamed } from '../../api/shared';
	import { exact } from '../../lang/format';
	import { t } from '../../lang/lang.svelte';
	import { nameOf } from '../../sidebar/agents';
	import Badge from '../../ui/Badge.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import Notice from '../../ui/Notice.svelte';
	import Excerpt from '../Excerpt.svelte';
	import Item from '../Item.svelte';
	import Section from '../Section.svelte';

	let { agent }: { agent: string } = $props();
	const preview = new Query(() => body(api.GET('/api/agents/{id}/prompt', byId(agent))), 'settings');
	const size = (tokens: number) => t('{count} tokens', { count: exact(tokens) });

	/** The server's names for the parts that the owner has not named. */
	const titles: Record<string, string> = $derived({
		base: t('Keel’s own instructions'),
		user: t('About you'),
		persona: t('Persona'),
		"agent's user": t('About you, for this agent'),
		skills: t('Skills'),
		place: t('Working folder'),
	});
	const titleOf = (name: string) =>
		titles[name] ?? name.replace(/^primer: (.*)/s, (_, name) => t('Primer: {name}', { name }));
</script>

{#snippet part(title: string, text: string, tokens: number)}
	<Item {title}>
		{#snippet actions()}<span class="soft">{size(tokens)}</span>{/snippet}
		<Excerpt {text} />
	</Item>
{/snippet}

<Loaded query={preview}>
	{#snippet children({ sections, examples, tools, tokens, warnings })}
		{#each warnings ?? [] as warning (warning)}<Notice tone="warn">{warning}</Notice>{/each}
		<Section
			title={t('Preview')}
			help={t('All that {name} is told before your first message. Sizes are estimates.', {
				name: nameOf(agentNamed(agent) ?? { id: agent }),
			})}
		>
			{#snippet actions()}<Badge tone="accent">{size(tokens)}</Badge>{/snippet}
			{#each sections as section (section.name)}{@render part(
					titleOf(section.name),
					section.text,
					section.tokens,
				)}{/each}
			{#each examples as example, index (index)}
				{@render part(
					t('Example {number}', { number: index + 1 }),
					`> ${example.user}\n\n${example.assistant}`,
					example.tokens,
				)}
			{/each}
			{#if tools.length > 0}
				{@render part(
					t('Tools'),
					tools.map(({ name, description }) => `${name}\n${description}`).join('\n\n'),
					tools.reduce((sum, tool) => sum + tool.tokens, 0),
				)}
			{/if}
		</Section>
	{/snippet}
</Loaded>

<style>
	span {
		font-size: var(--type-small);
		font-variant-numeric: tabular-nums;
	}
</style>

<!-- @component A turn that is only a command, which Keel ran to decide something, and what that printed. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import CallLine from './CallLine.svelte';
	import type { Turn } from './conversation.svelte';

	let { turn, output }: { turn: Turn; output?: string } = $props();
</script>

<p class="soft">{t('Keel does this itself, without asking a model')}</p>
{#each turn.steps as { call }, index (index)}
	<!-- Its other arguments are Keel's own. -->
	{#if call}<CallLine
			call={{ ...call, arguments: call.arguments?.filter(({ name }) => name === 'command') }}
			{output}
			open
		/>{/if}
{/each}

<style>
	p {
		margin-bottom: -6px;
		font-size: var(--type-small);
	}
</style>

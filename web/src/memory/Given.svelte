<!-- @component The memories that a turn was given, as they were worded then. -->
<script lang="ts">
	import Pencil from '@lucide/svelte/icons/pencil';
	import Trash from '@lucide/svelte/icons/trash-2';
	import { api, body, byId } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Dialog from '../ui/Dialog.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Editing from './Editing.svelte';
	import { memoryPath, type Task } from './words';

	let { run, onclose }: { run: string; onclose: () => void } = $props();

	const given = new Query(() => body(api.GET('/api/runs/{id}/memories', byId(run))), 'work');
	let task = $state.raw<Task>();

	async function begin(to: 'edit' | 'delete', id: string) {
		task = { to, memory: await body(api.GET('/api/memories/{id}', byId(id))) };
	}
</script>

<Dialog title={t('Memories it was given')} {onclose}>
	<p class="soft">{t('As they were worded then. An edit counts from the next turn.')}</p>
	<Loaded query={given}>
		{#snippet children({ items })}
			<ul>
				{#each items as { id, text }, index (index)}
					<li>
						{#if text}
							<a href={memoryPath(id)}>{text}</a>
							<IconButton small icon={Pencil} label={t('Edit')} onclick={() => begin('edit', id)} />
							<IconButton small icon={Trash} label={t('Delete…')} onclick={() => begin('delete', id)} />
						{:else}
							<span class="soft">{t('This memory has been deleted.')}</span>
						{/if}
					</li>
				{/each}
			</ul>
		{/snippet}
	</Loaded>
</Dialog>
<Editing bind:task />

<style>
	p {
		font-size: var(--type-small);
	}

	ul {
		margin: 12px 0 -8px;
		padding: 0;
	}

	li {
		display: flex;
		align-items: start;
		padding: 6px 0;
		border-top: 1px solid var(--line);
	}

	a,
	span {
		flex: 1;
		padding: 4px 8px 4px 0;
		overflow-wrap: anywhere;
	}

	a {
		color: inherit;
		text-decoration: none;
		white-space: pre-line;

		&:hover {
			text-decoration: underline;
		}
	}
</style>

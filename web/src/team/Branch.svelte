<!-- @component A project in the tree. Folded, it shows the most urgent of its lights. -->
<script lang="ts">
	import ChevronDown from '@lucide/svelte/icons/chevron-down';
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import Kanban from '@lucide/svelte/icons/square-kanban';
	import SquarePen from '@lucide/svelte/icons/square-pen';
	import { chatPath, route } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Badge from '../ui/Badge.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { newChatIn } from './actions';
	import Face from './Face.svelte';
	import { few } from './few';
	import More from './More.svelte';
	import { projectPath } from './paths';
	import type { Branch } from './tree';
	import Twig from './Twig.svelte';
	import { troubleOf } from './words';

	interface Props {
		branch: Branch;
		open: boolean;
		/** Whether the page on show is one of the project's. */
		current: boolean;
		stop: boolean;
		onfold: (open: boolean) => void;
	}

	let { branch, open, current, stop, onfold }: Props = $props();
	let all = $state(false);
	let item: HTMLElement;

	const { project, leader, workers } = $derived(branch);
	const { shown, ...rest } = $derived(few(workers, 6, ({ session_id }) => session_id === route.session));
	const trouble = $derived(troubleOf(project));

	function onkeydown({ key, target, altKey, metaKey }: KeyboardEvent) {
		const head = item.querySelector<HTMLElement>('[data-row]');
		if (altKey || metaKey || (key !== 'ArrowLeft' && key !== 'ArrowRight')) return;
		if (target === head) onfold(key === 'ArrowRight');
		else if (key === 'ArrowLeft') head?.focus();
	}
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<li bind:this={item} aria-label={project.name} {onkeydown}>
	<Twig
		id={project.id}
		label={project.name}
		title={project.problem ?? project.path}
		light={open ? 'idle' : branch.light}
		current={current && !open}
		aria-expanded={open}
		{stop}
		onclick={() => onfold(!open)}
	>
		{#snippet icon()}<span class="soft chevron">
				{#if open}<ChevronDown size={16} />{:else}<ChevronRight size={16} />{/if}
			</span>{/snippet}
		{#if trouble}<Badge tone="bad">{trouble}</Badge>{/if}
		{#snippet controls()}
			{#if !trouble}
				<IconButton
					small
					icon={SquarePen}
					label={t('New chat in {name}', { name: project.name })}
					tabindex={stop ? 0 : -1}
					onclick={() => newChatIn(project.id)}
				/>
			{/if}
		{/snippet}
	</Twig>
	{#if open}
		<ul>
			<li>
				<Twig id={leader.session_id} label={t('Leader')} href={chatPath(leader.session_id)} light={leader.light}>
					{#snippet icon()}<Face />{/snippet}
				</Twig>
			</li>
			<li>
				<Twig
					id="{project.id}-board"
					label={t('Board')}
					href={projectPath(project.id)}
					current={current && !route.session}
				>
					{#snippet icon()}<Kanban size={16} />{/snippet}
				</Twig>
			</li>
			{#each all ? workers : shown as { session_id, name, card, light } (session_id)}
				<li>
					<Twig id={session_id} label={name} title={name} href={chatPath(session_id)} {light}>
						{#snippet icon()}<Face {name} />{/snippet}
						{#if card}<small class="soft">#{card}</small>{/if}
					</Twig>
				</li>
			{/each}
			<More id="{project.id}-more" {...rest} bind:all />
		</ul>
	{/if}
</li>

<style>
	ul {
		padding: 0 0 4px 16px;
		list-style: none;
	}

	.chevron {
		display: flex;
	}

	small {
		font-size: var(--type-caption);
	}
</style>

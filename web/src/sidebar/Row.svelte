<script lang="ts">
	import ListChecks from '@lucide/svelte/icons/list-checks';
	import Ellipsis from '@lucide/svelte/icons/ellipsis';
	import Users from '@lucide/svelte/icons/users';
	import { defaultAgent } from '../api/shared';
	import { chatPath, route } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Avatar from '../ui/Avatar.svelte';
	import Badge from '../ui/Badge.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Menu from '../ui/Menu.svelte';
	import Spinner from '../ui/Spinner.svelte';
	import { attempt } from '../ui/toast.svelte';
	import { sessionMenu, type SessionAction } from './actions';
	import ChannelMark from './ChannelMark.svelte';
	import { timeLeft, titleOf, type Session } from './list';
	import type { Selection } from './selection.svelte';
	import TitleInput from './TitleInput.svelte';

	interface Props {
		session: Session;
		selection: Selection;
		now: number;
		/** Whether Tab stops here. The arrow keys reach the other rows. */
		stop: boolean;
	}

	let { session, selection, now, stop }: Props = $props();
	let renaming = $state(false);

	const title = $derived(titleOf(session));
	const tabindex = $derived(stop ? 0 : -1);
	const menuLabel = $derived(t('Actions for {title}', { title }));
	const items: SessionAction[] = $derived([
		...sessionMenu(session, () => (renaming = true)),
		{ label: t('Select several'), icon: ListChecks, key: 'x', apart: true, run: () => selection.toggle(session.id) },
	]);

	// It is on the link and not on the row, so the menu's button and the title's input keep their keys.
	function onkeydown(event: KeyboardEvent) {
		const pressed = event.key === 'Backspace' ? 'Delete' : event.key;
		const item = items.find(({ key }) => key === pressed);
		if (!item || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
		event.preventDefault();
		void attempt(item.run);
	}
</script>

{#snippet words()}
	{#if session.channel}<ChannelMark account={session.channel} guest={session.guest} />{/if}
	<span class="title truncate">{title}</span>
	{#if session.agent !== defaultAgent}<Avatar agent={session.agent} size={16} />{/if}
	{#if session.post === 'room'}<span class="running soft" role="img" aria-label={t('Room')}>
			<Users size={14} />
		</span>{/if}
	{#if session.delete_at}
		<small class="soft">{timeLeft(session.delete_at, now)}</small>
	{:else if session.waiting}
		<Badge tone="warn">{t('Needs you')}</Badge>
	{:else if session.busy}
		<span class="running soft" role="img" aria-label={t('Running')}><Spinner /></span>
	{/if}
{/snippet}

<li data-id={session.id} class={{ current: selection.open ? selection.has(session.id) : route.session === session.id }}>
	{#if renaming}
		<TitleInput inline {session} ondone={() => (renaming = false)} />
	{:else if selection.open}
		<label>
			<input
				type="checkbox"
				data-row
				{tabindex}
				checked={selection.has(session.id)}
				onclick={(event) => selection.toggle(session.id, event.shiftKey)}
				onkeydown={(event) => event.key === 'x' && selection.toggle(session.id)}
			/>
			{@render words()}
		</label>
	{:else}
		<a
			href={chatPath(session.id)}
			data-row
			{title}
			{tabindex}
			aria-current={route.session === session.id ? 'page' : undefined}
			{onkeydown}
			ondblclick={() => (renaming = !session.trashed)}
		>
			{@render words()}
		</a>
		<span class="menu">
			<Menu label={menuLabel} {items} align="start">
				{#snippet trigger(props)}<IconButton small icon={Ellipsis} label={menuLabel} {...props} {tabindex} />{/snippet}
			</Menu>
		</span>
	{/if}
</li>

<style>
	li {
		position: relative;
		display: flex;
		align-items: center;
		height: var(--control);
		border-radius: var(--radius);

		&:hover {
			background: var(--hover);
		}

		&.current {
			background: var(--selected);
		}
	}

	a,
	label {
		display: flex;
		flex: 1;
		gap: 8px;
		align-items: center;
		min-width: 0;
		height: 100%;
		padding: 0 8px;
		border-radius: inherit;
		outline-offset: -2px;
		color: inherit;
		text-decoration: none;
		cursor: pointer;
		user-select: none;
	}

	.title {
		flex: 1;
	}

	small {
		flex: none;
		font-size: var(--type-caption);
	}

	.running,
	.menu {
		display: flex;
	}

	.menu {
		padding-right: 2px;
	}

	@media (hover: hover) {
		li:not(:hover, :focus-within, :has(:global([aria-expanded='true']))) .menu {
			position: absolute;
			right: 0;
			opacity: 0;
		}
	}
</style>

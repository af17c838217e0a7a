<!-- @component The apps in the sidebar, each with its badge. -->
<script lang="ts">
	import { narrow } from '../frame/layout.svelte';
	import { appPath, openable, stage, titleOf } from './apps.svelte';
	import Icon from './Icon.svelte';

	function toggle(event: MouseEvent, id: string) {
		if (!stage.inChat || narrow.current || event.ctrlKey || event.metaKey || event.shiftKey) return;
		event.preventDefault();
		if (stage.shown === id) stage.docked = undefined;
		else stage.open(id);
	}
</script>

<div>
	{#each openable() as app (app.id)}
		{const title = $derived(titleOf(app.id))}
		<a
			href={appPath(app.id)}
			{title}
			aria-label={app.badge ? `${title} (${app.badge})` : title}
			aria-current={stage.shown === app.id}
			onclick={(event) => toggle(event, app.id)}
		>
			<Icon {app} size={24} />{#if app.badge}<span>{app.badge}</span>{/if}
		</a>
	{/each}
</div>

<style>
	div {
		display: flex;
		flex-wrap: wrap;
		gap: 2px 4px;
		padding-left: 30px;
	}

	a {
		position: relative;
		display: grid;
		place-items: center;
		width: var(--control);
		height: var(--control);
		border-radius: var(--radius);
		color: inherit;

		&:is(:hover, [aria-current='true']) {
			background: var(--selected);
		}
	}

	span {
		position: absolute;
		z-index: 1;
		top: -2px;
		right: -4px;
		min-width: 16px;
		padding: 0 4px;
		border-radius: var(--radius-round);
		font-size: var(--type-caption);
		line-height: 16px;
		color: var(--on-accent);
		background: var(--accent);
		text-align: center;
		white-space: nowrap;
	}
</style>

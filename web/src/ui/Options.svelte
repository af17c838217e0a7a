<!-- @component The list of a text box that keeps the focus, and names ID-INDEX as its active descendant. -->
<script lang="ts" generics="Option extends { label: string; help?: string; checked?: boolean }">
	import Check from '@lucide/svelte/icons/check';

	interface Props {
		id: string;
		label: string;
		options: Option[];
		active: number;
		onpick: (option: Option) => unknown;
	}

	let { id, label, options, active = $bindable(), onpick }: Props = $props();
</script>

<div {id} role="listbox" aria-label={label} tabindex="0" onmousedown={(event) => event.preventDefault()}>
	{#each options as option, index (index)}
		<!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
		<div
			id="{id}-{index}"
			role="option"
			aria-selected={index === active}
			onpointermove={() => (active = index)}
			onclick={() => onpick(option)}
			{@attach (row) => void (index === active && row.scrollIntoView({ block: 'nearest' }))}
		>
			<span class="label truncate">{option.label}</span>
			<span class="help soft truncate">{option.help}</span>
			{#if option.checked}<Check size={16} />{/if}
		</div>
	{/each}
</div>

<style>
	[role='listbox'] {
		flex: 1;
		min-width: 0;
		overflow-y: auto;
	}

	[role='option'] {
		display: flex;
		gap: 12px;
		align-items: center;
		height: var(--control);
		padding: 0 10px;
		border-radius: var(--radius);
		cursor: pointer;
	}

	[aria-selected='true'] {
		background: var(--selected);
	}

	.help {
		flex: 1;
		font-size: var(--type-small);
	}
</style>

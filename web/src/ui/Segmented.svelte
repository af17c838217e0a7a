<!-- @component A choice among a few, all in view. -->
<script lang="ts" generics="Value extends string">
	interface Props {
		label: string;
		options: { value: Value; label: string }[];
		value: Value;
	}

	let { label, options, value = $bindable() }: Props = $props();
	const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
	{#each options as option (option.value)}
		<label><input type="radio" {name} value={option.value} bind:group={value} />{option.label}</label>
	{/each}
</div>

<style>
	div {
		display: inline-flex;
		flex: none;
		max-width: 100%;
		padding: 2px;
		border-radius: var(--radius);
		background: var(--hover);
	}

	label {
		position: relative;
		display: flex;
		flex: auto;
		align-items: center;
		justify-content: center;
		height: var(--control-small);
		padding: 0 10px;
		border-radius: var(--radius-small);
		font-size: var(--type-small);
		font-weight: 500;
		color: var(--ink-soft);
		white-space: nowrap;

		&:has(:checked) {
			color: var(--ink);
			background: var(--surface-raised);
			box-shadow:
				0 0 0 1px var(--line),
				var(--shadow-low);
		}
	}

	input {
		position: absolute;
		inset: 0;
		width: 100%;
		height: 100%;
		border-radius: inherit;
		appearance: none;
		cursor: pointer;
	}
</style>

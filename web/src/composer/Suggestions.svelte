<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Options from '../ui/Options.svelte';
	import type { Completion, Suggestion } from './completion.svelte';

	let { id, completion, onpick }: { id: string; completion: Completion; onpick: (picked: Suggestion) => void } =
		$props();
</script>

<div class="suggestions">
	<Options {id} label={t('Suggestions')} options={completion.suggestions} bind:active={completion.active} {onpick} />
</div>

<style>
	.suggestions {
		position: absolute;
		z-index: 10;
		inset: auto 0 calc(100% + 8px);
		display: flex;
		max-height: min(17rem, 34dvh);
		padding: 4px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		background: var(--surface-raised);
		box-shadow: var(--shadow-high);
	}
</style>

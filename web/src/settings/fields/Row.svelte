<!-- @component One setting: its name, a line that explains it, its control, and how its latest save went. -->
<script lang="ts" module>
	/** What ties a control to its row. */
	export interface Control {
		id: string;
		'aria-describedby': string;
		'aria-invalid'?: true;
	}

	export interface Words {
		label: string;
		help: string;
	}
</script>

<script lang="ts">
	import Check from '@lucide/svelte/icons/check';
	import type { Snippet } from 'svelte';
	import { t } from '../../lang/lang.svelte';
	import type { Saving } from './saving.svelte';

	interface Props extends Words {
		key?: string;
		saving?: Saving;
		/** Gives the control the whole width, below the words. */
		stacked?: boolean;
		children: Snippet<[Control]>;
	}

	let { label, help, key, saving, stacked, children }: Props = $props();
	const id = $props.id();
</script>

<div class={['row', { stacked }]} data-key={key}>
	<div class="words">
		<div class="name">
			<label for={id} title={key}>{label}</label>
			<span role="status">
				{#key saving?.saves}
					{#if saving?.saves && !saving.error}<span class="saved"><Check size={12} />{t('Saved')}</span>{/if}
				{/key}
			</span>
		</div>
		<p id="{id}-help" class="soft">{help}</p>
	</div>
	<div class="control">
		{@render children({
			id,
			'aria-describedby': saving?.error ? `${id}-error` : `${id}-help`,
			'aria-invalid': saving?.error ? true : undefined,
		})}
	</div>
	{#if saving?.error}<p id="{id}-error" class="error" role="alert">{saving.error}</p>{/if}
</div>

<style>
	.row {
		display: flex;
		flex-wrap: wrap;
		gap: 8px 24px;
		align-items: center;
		padding: 12px 16px;
	}

	.words {
		flex: 1 1 11rem;
		min-width: 0;
	}

	.name {
		display: flex;
		gap: 8px;
		align-items: center;
	}

	label {
		font-weight: 500;
	}

	p {
		font-size: var(--type-small);
	}

	.control {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		align-items: center;
		max-width: 100%;

		&:has(:global(:is(input:not([type='checkbox'], [type='radio']), select))) {
			width: 16rem;

			@container (width < 32rem) {
				width: 100%;
			}
		}

		> :global(:is(input:not([type='checkbox']), select, textarea)) {
			flex: 1;
			width: 0;
		}

		:global([aria-invalid]) {
			border-color: var(--bad);
			outline-color: var(--bad);
		}
	}

	.row.stacked .control {
		width: 100%;
	}

	.error {
		width: 100%;
		color: var(--bad);
		overflow-wrap: anywhere;
	}

	.saved {
		display: flex;
		gap: 4px;
		align-items: center;
		font-size: var(--type-caption);
		color: var(--good);
		animation: leave 0s 2s forwards;
	}

	@keyframes leave {
		to {
			visibility: hidden;
		}
	}
</style>

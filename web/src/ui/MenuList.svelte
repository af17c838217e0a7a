<script lang="ts">
	import Check from '@lucide/svelte/icons/check';
	import { DropdownMenu } from 'bits-ui';
	import { attempt } from './toast.svelte';
	import type { MenuItem } from './types';

	interface Props {
		label: string;
		items: MenuItem[];
		align: 'start' | 'end';
		button: HTMLElement;
		open: boolean;
	}

	let { label, items, align, button, open = $bindable() }: Props = $props();
	let list = $state<HTMLElement | null>(null);
	let chosen: MenuItem | undefined;

	function opened(event: Event) {
		event.preventDefault();
		const first = button.matches(':focus-visible') && list?.querySelector<HTMLElement>('.item');
		requestAnimationFrame(() => (first || list)?.focus());
	}

	/** The button closes the menu by itself. */
	function outside(event: PointerEvent) {
		if (button.contains(event.target as Node)) event.preventDefault();
	}

	// The choice runs once the menu has gone, so that it can move the focus for good.
	function closed(event: Event) {
		const item = chosen;
		event.preventDefault();
		chosen = undefined;
		if (item || document.activeElement === document.body || list?.contains(document.activeElement)) button.focus();
		if (item) void attempt(item.run);
	}
</script>

<DropdownMenu.Root bind:open>
	<DropdownMenu.Portal to={button.closest('dialog') ?? undefined}>
		<DropdownMenu.Content
			{align}
			sideOffset={4}
			collisionPadding={8}
			preventScroll={false}
			customAnchor={button}
			onOpenAutoFocus={opened}
			onCloseAutoFocus={closed}
			onInteractOutside={outside}
			bind:ref={list}
		>
			{#snippet child({ wrapperProps, props })}
				<div {...wrapperProps}>
					<div {...props} class="menu" aria-label={label}>
						{#each items as item, index (index)}
							{#if item.apart && index > 0}<hr />{/if}
							<DropdownMenu.Item onSelect={() => (chosen = item)}>
								{#snippet child({ props })}
									<div
										{...props}
										{...item.checked !== undefined && { role: 'menuitemradio', 'aria-checked': item.checked }}
										class={['item', { danger: item.danger }]}
									>
										{#if item.icon}<span class="icon"><item.icon size={16} /></span>{/if}
										<span class="words">
											{item.label}
											{#if item.help}<small class="soft">{item.help}</small>{/if}
										</span>
										{#if item.checked}<Check size={16} />{/if}
									</div>
								{/snippet}
							</DropdownMenu.Item>
						{/each}
					</div>
				</div>
			{/snippet}
		</DropdownMenu.Content>
	</DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
	.menu {
		z-index: 30;
		min-width: 11rem;
		max-width: min(21rem, 100vw - 16px);
		max-height: var(--bits-dropdown-menu-content-available-height);
		padding: 4px;
		overflow-y: auto;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		outline: none;
		background: var(--surface-raised);
		box-shadow: var(--shadow-high);
	}

	.item {
		display: flex;
		gap: 10px;
		align-items: center;
		min-height: var(--control);
		padding: 6px 10px;
		border-radius: var(--radius);
		outline: none;
		cursor: pointer;

		&[data-highlighted] {
			background: var(--selected);
		}
	}

	.icon {
		display: flex;
		color: var(--ink-soft);
	}

	.danger,
	.danger .icon {
		color: var(--bad);
	}

	.words {
		flex: 1;
		min-width: 0;
	}

	small {
		display: block;
		font-size: var(--type-caption);
	}

	hr {
		margin: 4px 10px;
		border: 0;
		border-top: 1px solid var(--line);
	}
</style>

<script lang="ts">
	import CircleAlert from '@lucide/svelte/icons/circle-alert';
	import X from '@lucide/svelte/icons/x';
	import { t } from '../lang/lang.svelte';
	import Button from './Button.svelte';
	import IconButton from './IconButton.svelte';
	import { toasts } from './toast.svelte';

	/** The height of the banners, which a toast must not cover. */
	let { below }: { below: number } = $props();

	let held = $state(false);

	function dismiss() {
		[toasts.shown, held] = [undefined, false];
	}

	function act() {
		const run = toasts.shown?.action?.run;
		dismiss();
		return run?.();
	}

	$effect(() => {
		if (!toasts.shown || held) return;
		const timer = setTimeout(dismiss, toasts.shown.bad || toasts.shown.action ? 10_000 : 4000);
		return () => clearTimeout(timer);
	});
</script>

<div role="status">
	{#if toasts.shown}
		{#key toasts.shown}
			<!-- A popover lies above any open dialog. -->
			<div
				class="toast"
				role="presentation"
				popover="manual"
				style:margin-top="{below}px"
				{@attach (element) => element.showPopover()}
				onpointerenter={() => (held = true)}
				onpointerleave={() => (held = false)}
				onfocusin={() => (held = true)}
				onfocusout={() => (held = false)}
			>
				{#if toasts.shown.bad}<span class="bad"><CircleAlert size={16} /></span>{/if}
				<p>{toasts.shown.text}</p>
				{#if toasts.shown.action}<Button small onclick={act}>{toasts.shown.action.label}</Button>{/if}
				<IconButton small icon={X} label={t('Dismiss')} onclick={dismiss} />
			</div>
		{/key}
	{/if}
</div>

<style>
	.toast {
		display: flex;
		gap: 8px;
		align-items: center;
		inset: calc(var(--bar) + 4px) 0 auto;
		max-width: min(34rem, 100vw - 24px);
		margin-inline: auto;
		padding: 6px 6px 6px 14px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		color: var(--ink);
		background: var(--surface-raised);
		box-shadow: var(--shadow-high);
	}

	p {
		min-width: 0;
		padding: 4px 4px 4px 0;
	}

	.bad {
		display: flex;
		color: var(--bad);
	}
</style>

<script lang="ts">
	import type { Api } from '../api/client';
	import { compact, percent } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Menu from '../ui/Menu.svelte';

	let { context, oncompact }: { context: Api<'Window'>; oncompact: () => unknown } = $props();

	const share = $derived(Math.min(1, context.used / context.room));
	const label = $derived(t('Context: {share} full', { share: percent(share) }));
	const help = $derived(
		t('{used} of {room} tokens are in use. Keel summarises by itself before they run out.', {
			used: compact(context.used),
			room: compact(context.room),
		}),
	);
</script>

<Menu {label} items={[{ label: t('Summarise now'), help, run: oncompact }]}>
	{#snippet trigger(props)}
		<Button small kind="quiet" aria-label={label} title={label} {...props}>
			<svg viewBox="0 0 16 16" width="16" height="16" data-tone={share > 0.8 ? 'warn' : 'accent'} aria-hidden="true">
				<circle class="track" cx="8" cy="8" r="6.5" />
				<circle cx="8" cy="8" r="6.5" pathLength="1" stroke-dasharray="{share} 1" />
			</svg>
			<span class="when-wide">{percent(share)}</span>
		</Button>
	{/snippet}
</Menu>

<style>
	svg {
		fill: none;
		stroke: var(--tone);
		stroke-width: 2;
		rotate: -90deg;
	}

	.track {
		stroke: var(--line-strong);
	}
</style>

<!-- @component The panel's edge, which a pointer drags and the arrow keys move. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';

	let { width, least, most, resize }: { width: number; least: number; most: number; resize: (to: number) => void } =
		$props();

	const step = 32;
	/** Where the panel's other edge is, during a drag. */
	let anchor = $state<number>();

	const move = (to: number) => resize(Math.round(Math.max(least, Math.min(to, most))));

	function grab(event: PointerEvent & { currentTarget: HTMLElement }) {
		event.preventDefault(); // Or the drag would select text.
		event.currentTarget.setPointerCapture(event.pointerId);
		anchor = event.clientX + width;
	}

	function press(event: KeyboardEvent) {
		const to = { ArrowLeft: width + step, ArrowRight: width - step, Home: least, End: most }[event.key];
		if (to === undefined) return;
		event.preventDefault();
		move(to);
	}
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
	role="separator"
	tabindex="0"
	aria-label={t('Resize the side panel')}
	aria-orientation="vertical"
	aria-valuenow={width}
	aria-valuemin={least}
	aria-valuemax={most}
	class={{ held: anchor !== undefined }}
	onkeydown={press}
	onpointerdown={grab}
	onpointermove={(event) => anchor !== undefined && move(anchor - event.clientX)}
	onlostpointercapture={() => (anchor = undefined)}
></div>

<style>
	/* It lies inside the panel, clear of the chat's scroll bar. */
	div {
		position: absolute;
		z-index: 2;
		inset: 0 auto 0 -1px;
		width: 8px;
		border-left: 2px solid transparent;
		outline: none;
		cursor: col-resize;
		touch-action: none;
		transition: border-color var(--quick);

		&:is(:hover, :focus-visible, .held) {
			border-color: var(--accent);
		}
	}
</style>

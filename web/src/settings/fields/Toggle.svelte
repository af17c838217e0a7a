<!-- @component A switch that moves at once, and back if the change is refused. -->
<script lang="ts">
	import type { HTMLInputAttributes } from 'svelte/elements';
	import Switch from '../../ui/Switch.svelte';
	import { attempt } from '../../ui/toast.svelte';

	let { on, set, ...rest }: { on: boolean; set: (on: boolean) => Promise<unknown> } & HTMLInputAttributes = $props();
	let wanted = $state<boolean>();

	async function flip(to: boolean | null | undefined) {
		wanted = !!to;
		await attempt(() => set(!!to));
		wanted = undefined;
	}
</script>

<Switch bind:checked={() => wanted ?? on, flip} {...rest} />

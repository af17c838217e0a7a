<!-- @component The switch that pauses an automation. One that has ended has nothing to pause. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Switch from '../ui/Switch.svelte';
	import { attempt } from '../ui/toast.svelte';
	import { setActive } from './actions';
	import type { Automation } from './words';

	let { automation }: { automation: Automation } = $props();
	let active = $derived(!automation.paused);

	async function set(on: boolean) {
		active = on;
		if (!(await attempt(() => setActive(automation, on)))) active = !automation.paused;
	}
</script>

{#if automation.state !== 'over'}
	<Switch aria-label={t('Enabled')} title={t('Enabled')} bind:checked={() => active, (on) => set(!!on)} />
{/if}

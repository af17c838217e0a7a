<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import { settings } from '../config';
	import Toggle from '../fields/Toggle.svelte';

	let { name }: { name: string } = $props();
	const disabled = $derived(settings().at('mcp').at(name).at('disabled'));
</script>

<Toggle
	aria-label={t('Use {name}', { name })}
	data-key={disabled.key}
	on={!disabled.value}
	set={(on) => disabled.save(!on)}
/>

<!-- @component The switch of a table that has the key "disabled". -->
<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import type { Setting } from './setting';
	import Toggle from './Toggle.svelte';

	let { name, disabled }: { name: string; disabled: Setting<boolean> } = $props();
</script>

<Toggle
	aria-label={t('Use {name}', { name })}
	data-key={disabled.key}
	on={!disabled.value}
	set={(on) => disabled.save(!on)}
/>

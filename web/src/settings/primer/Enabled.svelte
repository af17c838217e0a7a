<!-- @component The switch of a section or an example, which is on unless it says otherwise. -->
<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import type { Setting } from '../fields/setting';
	import Toggle from '../fields/Toggle.svelte';

	let { setting, name }: { setting: Setting<boolean>; name: string } = $props();
</script>

<Toggle
	aria-label={t('Use {name}', { name })}
	data-key={setting.key}
	on={setting.value ?? true}
	set={(on) => setting.save(on ? undefined : false)}
/>

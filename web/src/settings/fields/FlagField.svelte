<!-- @component Yes, no, or left to something else. -->
<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import ChoiceField from './ChoiceField.svelte';
	import type { Words } from './Row.svelte';
	import type { Setting } from './setting';

	let { setting, ...rest }: Words & { setting: Setting<boolean>; unset: string } = $props();
</script>

<ChoiceField
	setting={setting.as(String, (text) => text === 'true')}
	options={[
		{ value: 'true', label: t('Yes') },
		{ value: 'false', label: t('No') },
	]}
	{...rest}
/>

<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import type { Config } from '../config';
	import ChoiceField from '../fields/ChoiceField.svelte';
	import type { Setting } from '../fields/setting';

	let { setting, unset }: { setting: Setting<NonNullable<Config['thinking']>>; unset?: string } = $props();
</script>

<ChoiceField
	{setting}
	label={t('Thinking level')}
	help={t('More thinking helps with hard tasks, and is slower and costs more.')}
	unset={unset ?? t('Default')}
	options={[
		{ value: 'off', label: t('Off') },
		{ value: 'low', label: t('Low') },
		{ value: 'medium', label: t('Medium') },
		{ value: 'high', label: t('High') },
	]}
/>

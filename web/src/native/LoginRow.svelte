<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Row from '../settings/fields/Row.svelte';
	import Toggle from '../settings/fields/Toggle.svelte';
	import { attempt } from '../ui/toast.svelte';
	import { ask } from './bridge';

	let on = $state(false);
	const turn = async (to: '' | 'on' | 'off') => (on = !!(await ask('login', to)));
	void attempt(() => turn(''));
</script>

<Row label={t('Start at login')} help={t('Opens this app in the tray when you log in to this computer.')}>
	{#snippet children(control)}
		<Toggle {...control} {on} set={(wanted) => turn(wanted ? 'on' : 'off')} />
	{/snippet}
</Row>

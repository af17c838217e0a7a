<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import type { Words } from './Row.svelte';
	import type { Setting } from './setting';
	import TextField from './TextField.svelte';

	let { setting, ...rest }: Words & { setting: Setting<number>; placeholder?: string } = $props();

	function parse(typed: string) {
		const text = typed.replace(/[！-～]/g, (wide) => wide.normalize('NFKC')); // As a Chinese keyboard may type it.
		// Commas may group thousands. The one in 0,125 does not.
		const number = Number(text.replace(/^[1-9]\d{0,2}(,\d{3})+\b/, (whole) => whole.replaceAll(',', '')));
		if (!Number.isFinite(number)) throw new Error(t('Enter a number, such as 20 or 0.5, with no unit.'));
		return number;
	}
</script>

<TextField inputmode="decimal" placeholder={t('Default')} setting={setting.as(String, parse)} {...rest} />

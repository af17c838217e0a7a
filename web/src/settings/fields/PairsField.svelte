<!-- @component Headers or variables, each written as one line. -->
<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import ListField from './ListField.svelte';
	import type { Words } from './Row.svelte';
	import type { Setting } from './setting';

	type Pairs = Record<string, string>;

	let {
		setting,
		between,
		example,
		...words
	}: Words & { setting: Setting<Pairs>; between: ': ' | '='; example: string } = $props();

	function split(line: string) {
		const at = line.indexOf(between.trim());
		if (at < 1) throw new Error(t('Write it like this: {example}', { example }));
		return [line.slice(0, at).trim(), line.slice(at + 1).trim()];
	}

	const read = (pairs: Pairs) => Object.entries(pairs).map((pair) => pair.join(between));
	const write = (lines: string[]): Pairs => Object.fromEntries(lines.map(split));
</script>

<ListField setting={setting.as(read, write)} {example} {...words} />

<script lang="ts">
	import Brain from '@lucide/svelte/icons/brain';
	import type { Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Menu from '../ui/Menu.svelte';

	type Level = NonNullable<Api<'Changed'>['thinking']>;

	let {
		level = '',
		usual = '',
		onchoose,
	}: { level?: Level; usual?: Level; onchoose: (changed: Api<'Changed'>) => unknown } = $props();

	const names = $derived({ '': t('Default'), off: t('Off'), low: t('Low'), medium: t('Medium'), high: t('High') });
	const label = $derived(t('Thinking: {level}', { level: names[level || usual] }));
	const items = $derived(
		(Object.keys(names) as Level[]).map((thinking) => ({
			label: names[thinking],
			help: thinking ? undefined : usual ? names[usual] : t('The model decides how long to think.'),
			checked: thinking === level,
			run: () => onchoose({ thinking }),
		})),
	);
</script>

<Menu {label} {items}>
	{#snippet trigger(props)}
		<Button small kind="quiet" icon={Brain} aria-label={label} title={label} {...props}>
			{#if level || usual}<span class="when-wide">{names[level || usual]}</span>{/if}
		</Button>
	{/snippet}
</Menu>

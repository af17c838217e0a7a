<!-- @component Shows a component that is not part of the first load. Its other props are passed on. -->
<script lang="ts" generics="Props extends object">
	import type { Component } from 'svelte';
	import { t } from '../lang/lang.svelte';
	import Button from './Button.svelte';
	import Empty from './Empty.svelte';

	type Passed = Record<string, never> extends Props ? object : Props;

	let { load, ...rest }: { load: () => Promise<{ default: Component<Props> }> } & NoInfer<Passed> = $props();
</script>

{#await load() then { default: Shown }}
	<Shown {...rest as unknown as Props} />
{:catch}
	<Empty title={t('This part could not be loaded')} help={t('Keel does not answer. Check that it is running.')}>
		{#snippet action()}<Button onclick={() => location.reload()}>{t('Try again')}</Button>{/snippet}
	</Empty>
{/await}

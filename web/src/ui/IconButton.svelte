<script lang="ts">
	import type { ComponentProps } from 'svelte';
	import Button from './Button.svelte';
	import type { Icon } from './types';

	let { label, ...rest }: { label: string; icon: Icon } & ComponentProps<typeof Button> = $props();
</script>

<Button kind="quiet" aria-label={label} title={label} {...rest} />

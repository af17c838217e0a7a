<script lang="ts" module>
	/** One answer speaks at a time. */
	let speaking = $state.raw<AbortController>();
</script>

<script lang="ts">
	import Square from '@lucide/svelte/icons/square';
	import Volume2 from '@lucide/svelte/icons/volume-2';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { attempt } from '../ui/toast.svelte';

	let { markdown }: { markdown: string } = $props();
	let mine = $state.raw<AbortController>();

	async function speak() {
		speaking?.abort();
		const own = (speaking = mine = new AbortController());
		await attempt(async () => (await import('./speech')).speak(markdown, own.signal));
		if (speaking === own) speaking = undefined;
	}

	function stop() {
		mine?.abort();
		mine = undefined;
	}

	$effect(() => stop);
</script>

{#if mine && mine === speaking}
	<IconButton small icon={Square} label={t('Stop reading')} onclick={stop} />
{:else}
	<IconButton small icon={Volume2} label={t('Read aloud')} onclick={() => void speak()} />
{/if}

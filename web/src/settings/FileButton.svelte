<script lang="ts">
	import Upload from '@lucide/svelte/icons/upload';
	import Button from '../ui/Button.svelte';
	import { attempt } from '../ui/toast.svelte';

	let { label, accept, take }: { label: string; accept: string; take: (file: File) => unknown } = $props();
	let input: HTMLInputElement;
	let busy = $state(false);

	async function onchange() {
		const file = input.files?.[0];
		busy = true;
		if (file) await attempt(() => take(file));
		[busy, input.value] = [false, ''];
	}
</script>

<span>
	<Button icon={Upload} {busy} onclick={() => input.click()}>{label}</Button>
	<input type="file" hidden {accept} {onchange} bind:this={input} />
</span>

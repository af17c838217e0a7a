<!-- @component The dialog for a task. It is apart from the lists, which may move on meanwhile. -->
<script lang="ts">
	import Delete from './Delete.svelte';
	import Form from './Form.svelte';
	import type { Task } from './words';

	let { task = $bindable() }: { task?: Task } = $props();

	const onclose = () => (task = undefined);
</script>

{#each task ? [task] : [] as shown (shown)}
	{#if shown.to === 'delete'}<Delete memory={shown.memory} {onclose} />{:else}<Form task={shown} {onclose} />{/if}
{/each}

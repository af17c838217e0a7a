<!-- @component The frame of one page of the settings. -->
<script lang="ts">
	import type { Snippet } from 'svelte';

	let { title, help, actions, children }: { title: string; help: string; actions?: Snippet; children: Snippet } =
		$props();
</script>

<div class="page">
	<header>
		<div>
			<h2>{title}</h2>
			<p class="soft">{help}</p>
		</div>
		{@render actions?.()}
	</header>
	{@render children()}
</div>

<style>
	.page {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 24px;
		max-width: 50rem;
		margin: 0 auto;
		padding: 8px 24px 64px;
	}

	header {
		display: flex;
		flex-wrap: wrap;
		gap: 12px 8px;
		align-items: end;

		div {
			flex: 1 1 16rem;
		}
	}

	h2 {
		margin-bottom: 4px;
		font-size: var(--type-title);
	}
</style>

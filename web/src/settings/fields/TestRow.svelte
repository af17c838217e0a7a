<!-- @component A button that tries something out, and says how that went. -->
<script lang="ts">
	import type { ComponentProps } from 'svelte';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import Notice from '../../ui/Notice.svelte';
	import Row, { type Words } from './Row.svelte';

	interface Outcome {
		error?: string;
		success: string;
	}

	interface Props extends Words {
		test: () => Promise<Outcome>;
		/** What is tried. The outcome is shown only while that stays the same, and without one nothing can be tried. */
		subject?: string;
		/** Controls that choose it. */
		children?: ComponentProps<typeof Row>['children'];
	}

	let { test, subject = ' ', children: choice, ...words }: Props = $props();
	let last = $state<Outcome & { of: string }>();

	async function run() {
		last = undefined;
		last = { of: subject, ...(await test()) };
	}
</script>

<div>
	<Row {...words}>
		{#snippet children(control)}
			{@render choice?.(control)}
			<Button disabled={!subject} onclick={run}>{t('Test')}</Button>
		{/snippet}
	</Row>
	<div role="status">
		{#if last?.of === subject}
			<div class="outcome"><Notice tone={last.error ? 'bad' : 'good'}>{last.error ?? last.success}</Notice></div>
		{/if}
	</div>
</div>

<style>
	.outcome {
		padding: 0 16px 12px;
	}
</style>

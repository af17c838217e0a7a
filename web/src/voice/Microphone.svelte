<!-- @component Dictates into a draft. A recording that gets no transcript is kept: attached to the draft, and offered again. -->
<script lang="ts">
	import Mic from '@lucide/svelte/icons/mic';
	import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
	import Check from '@lucide/svelte/icons/check';
	import X from '@lucide/svelte/icons/x';
	import type { Draft } from '../composer/draft.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import { clock } from './capture';
	import { dictationOf } from './dictation.svelte';

	let { draft, attach }: { draft: Draft; attach: (files: File[]) => unknown } = $props();
	const dictation = $derived(dictationOf(draft));

	// The microphone is never left on out of sight. What was said still goes to its own draft.
	$effect(() => dictation.finish);
</script>

{#if dictation.recording}
	<IconButton small icon={X} label={t('Discard the recording')} onclick={dictation.cancel} />
	<Button small kind="danger" icon={Check} aria-label={t('Finish dictating')} onclick={dictation.finish}>
		{clock(dictation.seconds)}
	</Button>
{:else if dictation.failed && !dictation.busy}
	<IconButton small icon={X} label={t('Discard the recording')} onclick={dictation.discard} />
	<IconButton small icon={RotateCcw} label={t('Transcribe again')} onclick={dictation.retry} />
{:else}
	<IconButton small icon={Mic} label={t('Dictate')} busy={dictation.busy} onclick={() => dictation.start(attach)} />
{/if}

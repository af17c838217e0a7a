<!-- @component What a model wrote, whose paths are those of its session. -->
<script lang="ts">
	import { fileUrl } from '../api/client';
	import Markdown from '../content/Markdown.svelte';
	import { panel } from '../panel/panel.svelte';

	let { text, session, streaming }: { text: string; session: string; streaming?: boolean } = $props();
</script>

<Markdown {text} {streaming} onfile={(path) => panel.showFile(path)} fileUrl={(path) => fileUrl(session, path)} />

<!-- @component A skill as the model reads it. Rendered Markdown would hide its comments from whoever reviews it. -->
<script lang="ts">
	import type { Api } from '../../api/client';
	import Excerpt from '../Excerpt.svelte';
	import Section from '../Section.svelte';

	let { skill }: { skill: Api<'Document'> } = $props();
</script>

<div>
	<p>{skill.description}</p>
	<Section><Excerpt text={skill.body.trim()} /></Section>
	<code class="soft">{skill.folder}</code>
</div>

<style>
	div {
		display: grid;
		gap: 12px;
		overflow-wrap: anywhere;
	}
</style>

<!-- @component A project's settings, and all that is its own. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import Section from '../settings/Section.svelte';
	import Automations from './Automations.svelte';
	import Chats from './Chats.svelte';
	import Choices from './Choices.svelte';
	import Rules from './Rules.svelte';
	import Shortcuts from './Shortcuts.svelte';
	import Skills from './Skills.svelte';
	import { go } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Item from '../settings/Item.svelte';
	import Button from '../ui/Button.svelte';
	import { forget } from './forget';

	let { project }: { project: Api<'Project'> } = $props();

	/** The lists are fetched again when this changes, and not with each new copy of the project. */
	const id = $derived(project.id);
</script>

<div class="belongings">
	<Section><Choices {project} /></Section>
	<Shortcuts {id} />
	<Rules {id} />
	<Skills {project} />
	<Automations {id} />
	<Chats {id} />
	<Section>
		<Item title={t('Forget this project')} detail={t('Its files and its chats stay.')}>
			{#snippet actions()}
				<Button small onclick={async () => (await forget(project)) && go('/')}>{t('Forget')}</Button>
			{/snippet}
		</Item>
	</Section>
</div>

<style>
	.belongings {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 24px;
	}
</style>

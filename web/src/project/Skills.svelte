<script lang="ts">
	import { all, api, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Install from '../settings/skills/Install.svelte';
	import Installed from '../settings/skills/Installed.svelte';
	import List from './List.svelte';

	let { project }: { project: Api<'Project'> } = $props();
	let installing = $state(false);

	const dir = $derived(project.path);
	const problem = $derived(project.problem);
	const query = new Query(async () => {
		if (problem) return [];
		const skills = await all((paging) => api.GET('/api/skills', { params: { query: { ...paging, dir } } }));
		return skills.filter(({ level }) => level === 'project');
	}, 'settings');
</script>

<List
	title={t('Skills')}
	help={t('Those in its folder. Its chats also have their agent’s.')}
	empty={problem ?? t('Install one, or put its folder in .keel/skills.')}
	add={problem ? undefined : { label: t('Install'), run: () => (installing = true) }}
	{query}
>
	{#snippet row(skill)}<Installed {skill} where={{ dir }} />{/snippet}
</List>

{#if installing}<Install destination={{ project_dir: dir }} onclose={() => (installing = false)} />{/if}

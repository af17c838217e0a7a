<script lang="ts">
	import { api, body, byId } from '../api/client';
	import { Query } from '../api/query.svelte';
	import Diff from '../content/Diff.svelte';
	import Loaded from '../ui/Loaded.svelte';

	let { id }: { id: string } = $props();

	const query = new Query(() => body(api.GET('/api/worktrees/{id}', byId(id))), 'teams');
</script>

<Loaded {query}><div class="box"><Diff diff={query.value?.diff ?? ''} /></div></Loaded>

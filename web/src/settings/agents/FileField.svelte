<!-- @component One of an agent's instruction files, or with no agent what all know of the user. -->
<script lang="ts">
	import { api, body } from '../../api/client';
	import { Query } from '../../api/query.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import type { Words } from '../fields/Row.svelte';
	import { inTurn, Setting } from '../fields/setting';
	import TextField from '../fields/TextField.svelte';

	interface Props extends Words {
		path?: { id: string; name: 'PERSONA.md' | 'USER.md' };
		placeholder?: string;
	}

	let { path, ...rest }: Props = $props();
	const route = '/api/agents/{id}/files/{name}';
	const file = new Query(() => body(path ? api.GET(route, { params: { path } }) : api.GET('/api/user')), 'settings');

	async function write(text: string) {
		const change = { body: { text, before: file.value?.text } };
		await (path ? api.PUT(route, { params: { path }, ...change }) : api.PUT('/api/user', change));
		file.set({ text });
	}
</script>

<!-- No version changes when the file is edited by hand. -->
<svelte:window onfocus={file.refresh} />

<Loaded query={file}>
	{#snippet children({ text })}
		<TextField long setting={new Setting(text, (change) => inTurn(() => write(change(text) ?? '')))} {...rest} />
	{/snippet}
</Loaded>

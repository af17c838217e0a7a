<script lang="ts">
	import Plug from '@lucide/svelte/icons/plug';
	import Plus from '@lucide/svelte/icons/plus';
	import { polled } from '../../api/poll.svelte';
	import { Query } from '../../api/query.svelte';
	import { t } from '../../lang/lang.svelte';
	import Badge from '../../ui/Badge.svelte';
	import Button from '../../ui/Button.svelte';
	import Empty from '../../ui/Empty.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import { settings } from '../config';
	import Enable from '../fields/Enable.svelte';
	import Item from '../Item.svelte';
	import Missing from '../Missing.svelte';
	import Page from '../Page.svelte';
	import { settingsPath, subject } from '../place';
	import Section from '../Section.svelte';
	import Import from './Import.svelte';
	import NewServer from './NewServer.svelte';
	import Server from './Server.svelte';
	import { joinCommand, listServers, stateOf } from './servers';

	const name = subject();
	// A server starts, fails and falls idle with no change of settings to announce it.
	const servers = polled(new Query(listServers, 'settings'));
	let open = $state<'add' | 'import'>();
	const onclose = () => (open = undefined);
</script>

{#if name}
	<Loaded query={servers}>
		{#snippet children(list)}
			{const server = $derived(list.find((each) => each.name === name))}
			{#if server}<Server {server} refresh={servers.refresh} />{:else}<Missing {name} back={settingsPath('mcp')} />{/if}
		{/snippet}
	</Loaded>
{:else}
	<Page title={t('MCP servers')} help={t('Programs and services that give agents more tools.')}>
		{#snippet actions()}
			<Button onclick={() => (open = 'import')}>{t('Import')}</Button>
			<Button icon={Plus} onclick={() => (open = 'add')}>{t('Add a server')}</Button>
		{/snippet}
		<Loaded query={servers}>
			{#snippet children(list)}
				<Section>
					{#each list as server (server.name)}
						{const { description, url, command } = $derived(server.settings)}
						<Item
							title={server.name}
							detail={description ?? url ?? joinCommand(command ?? [])}
							problem={server.state === 'failed' ? server.error?.split('\n')[0] : undefined}
							href={settingsPath('mcp', server.name)}
						>
							{#snippet badges()}<Badge tone={stateOf(server).tone}>{stateOf(server).label}</Badge>{/snippet}
							{#snippet actions()}<Enable
									name={server.name}
									disabled={settings().at('mcp').at(server.name).at('disabled')}
								/>{/snippet}
						</Item>
					{:else}
						<Empty
							icon={Plug}
							title={t('No servers yet')}
							help={t('Add one by its address or its command, or import those of another app.')}
						/>
					{/each}
				</Section>
			{/snippet}
		</Loaded>
	</Page>
{/if}

{#if open === 'add'}<NewServer taken={servers.value?.map(({ name }) => name) ?? []} {onclose} />{/if}
{#if open === 'import'}<Import {onclose} />{/if}

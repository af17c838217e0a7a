<script lang="ts">
	import Eye from '@lucide/svelte/icons/eye';
	import EyeOff from '@lucide/svelte/icons/eye-off';
	import KeyRound from '@lucide/svelte/icons/key-round';
	import Pencil from '@lucide/svelte/icons/pencil';
	import Plus from '@lucide/svelte/icons/plus';
	import Trash from '@lucide/svelte/icons/trash';
	import { all, api, body } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import CopyButton from '../ui/CopyButton.svelte';
	import Empty from '../ui/Empty.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Entry from './fields/Entry.svelte';
	import FormDialog from './FormDialog.svelte';
	import Item from './Item.svelte';
	import Page from './Page.svelte';
	import { byName } from './place';
	import Section from './Section.svelte';

	const secrets = new Query(() => all((query) => api.GET('/api/secrets', { params: { query } })), 'settings');
	let revealed = $state<{ name: string; value: string }>();
	let form = $state<{ name: string; value: string }>();
	const replacing = $derived(secrets.value?.some(({ name }) => name === form?.name.trim()));

	async function reveal(name: string) {
		revealed = { name, ...(await body(api.POST('/api/secrets/{name}/reveal', byName(name)))) };
	}

	async function save({ name, value }: { name: string; value: string }) {
		await api.PUT('/api/secrets/{name}', { ...byName(name.trim()), body: { value } });
		revealed = undefined;
	}

	async function remove(name: string) {
		const text = t('Whatever uses it stops working. This cannot be undone.');
		if (!(await confirm({ title: t('Delete {name}?', { name }), text, action: t('Delete') }))) return;
		await api.DELETE('/api/secrets/{name}', byName(name));
	}
</script>

<Page
	title={t('Secrets')}
	help={t('Keys and tokens. They are hidden from models, and a command gets one only if you allow it.')}
>
	{#snippet actions()}
		<Button icon={Plus} onclick={() => (form = { name: '', value: '' })}>{t('Add a secret')}</Button>
	{/snippet}
	<Loaded query={secrets}>
		{#snippet children(list)}
			<Section>
				{#each list as { name } (name)}
					{const value = $derived(revealed?.name === name ? revealed.value : '')}
					<Item title={name} detail={value || '••••••••••••'}>
						{#snippet actions()}
							{#if value}<CopyButton text={value} />{/if}
							<IconButton
								small
								icon={value ? EyeOff : Eye}
								label={value ? t('Hide') : t('Reveal')}
								onclick={() => (value ? (revealed = undefined) : reveal(name))}
							/>
							<IconButton small icon={Pencil} label={t('Replace')} onclick={() => (form = { name, value: '' })} />
							<IconButton small icon={Trash} label={t('Delete')} onclick={() => remove(name)} />
						{/snippet}
					</Item>
				{:else}
					<Empty
						icon={KeyRound}
						title={t('No secrets yet')}
						help={t('Add one, such as GITHUB_TOKEN, and commands can ask for it by name.')}
					/>
				{/each}
			</Section>
		{/snippet}
	</Loaded>
</Page>

{#if form}
	{const typed = $derived(form)}
	<FormDialog
		title={replacing ? t('Replace a secret') : t('Add a secret')}
		action={replacing ? t('Replace') : t('Add')}
		submit={() => save(typed)}
		onclose={() => (form = undefined)}
	>
		<Entry label={t('Name')} example="GITHUB_TOKEN" bind:value={form.name} />
		<Entry
			label={t('Value')}
			help={t('It is kept in secrets.toml, which only you can read.')}
			rows={3}
			bind:value={form.value}
		/>
	</FormDialog>
{/if}

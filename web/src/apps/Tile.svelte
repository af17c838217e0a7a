<!-- @component One app or extension, with all that can be done to it. -->
<script lang="ts">
	import Info from '@lucide/svelte/icons/info';
	import RefreshCw from '@lucide/svelte/icons/refresh-cw';
	import Trash from '@lucide/svelte/icons/trash-2';
	import Undo from '@lucide/svelte/icons/undo-2';
	import { api, body, byId, type Api } from '../api/client';
	import { bytes } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Tick from '../settings/fields/Tick.svelte';
	import Toggle from '../settings/fields/Toggle.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import Badge from '../ui/Badge.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import Menu from '../ui/Menu.svelte';
	import Notice from '../ui/Notice.svelte';
	import Spinner from '../ui/Spinner.svelte';
	import { toast } from '../ui/toast.svelte';
	import { appPath, apps, opens, said, type App } from './apps.svelte';
	import Details from './Details.svelte';
	import Icon from './Icon.svelte';
	import Review from './Review.svelte';

	let { app }: { app: App } = $props();

	let dialog = $state<'details' | 'removal'>();
	let upgrade = $state.raw<{ source: Api<'AppSource'>; review: Api<'AppReview'> }>();
	let checking = $state(false);
	let withData = $state(false);

	const { id, origin = '', previous } = $derived(app);
	const name = $derived(said(app.manifest.name));
	/** An uploaded archive leaves only its name. */
	const findable = $derived(!app.builtin && /[\\/]/.test(origin));

	const enable = (enabled: boolean) =>
		api.PATCH('/api/apps/{id}', { ...byId(id), body: { enabled } }).then(apps.refresh);
	const remove = () => api.DELETE('/api/apps/{id}', { params: { path: { id }, query: { data: withData } } });

	async function check() {
		const source = { source: origin };
		checking = true;
		const review = await body(api.POST('/api/app-reviews', { body: source })).finally(() => (checking = false));
		if (review.digest === app.digest) toast(t('{name} is up to date.', { name }));
		else upgrade = { source, review };
	}

	async function rollBack({ version, other_data: data }: NonNullable<App['previous']>) {
		const text = t(
			'Version {version} has a database of its own, as it was when you left that version. What has been written since is kept, but out of sight until you come back to this one.',
			{ version },
		);
		if (data && !(await confirm({ title: t('Roll back the data too?'), text, action: t('Roll back') }))) return;
		await api.POST('/api/apps/{id}/rollback', { params: { path: { id }, query: { data } } });
		toast(t('{name} is at version {version}.', { name, version }));
	}

	const items = $derived(
		[
			{ label: t('Details'), icon: Info, run: () => (dialog = 'details') },
			findable && { label: t('Check for an upgrade'), icon: RefreshCw, run: check },
			previous && {
				label: t('Roll back to {version}', { version: previous.version }),
				icon: Undo,
				run: () => rollBack(previous),
			},
			!app.builtin && {
				label: t('Remove…'),
				icon: Trash,
				danger: true,
				apart: true,
				run: () => ([dialog, withData] = ['removal', false]),
			},
		].filter((item) => !!item),
	);
</script>

<article aria-label={name}>
	<header>
		<Icon {app} size={40} />
		<div class="name">
			<h3 class="truncate">{name}</h3>
			<small class="soft truncate" title={origin}>
				{[app.builtin ? t('Built in') : app.manifest.version, app.data_size > 0 && bytes(app.data_size)]
					.filter(Boolean)
					.join(' · ')}
			</small>
		</div>
		<Toggle aria-label={t('Use {name}', { name })} on={app.status === 'on' || app.status === 'held'} set={enable} />
	</header>
	<p class="soft">{said(app.manifest.description)}</p>
	{#if app.problem}<Notice tone={app.status === 'broken' ? 'bad' : 'warn'}>
			<span class="problem">{app.problem}</span>
		</Notice>{/if}
	<footer>
		{#if opens(app)}<Button small href={appPath(id)}>{t('Open')}</Button>{/if}
		{#if app.status === 'broken'}<Badge tone="bad">{t('Switched off by Keel')}</Badge>
		{:else if app.status === 'held'}<Badge tone="warn">{t('Held by the safe start')}</Badge>
		{:else if app.status === 'off'}<Badge>{t('Switched off')}</Badge>
		{:else if app.badge}<Badge tone="accent">{app.badge}</Badge>{/if}
		<span class="mention soft truncate">
			{#if app.status === 'on' && app.manifest.tools}@{id}{/if}
		</span>
		{#if checking}<Spinner />{/if}
		<Menu small label={t('Manage {name}', { name })} {items} />
	</footer>
</article>

{#if upgrade}<Review {...upgrade} onclose={() => (upgrade = undefined)} />{/if}
{#if dialog === 'details'}
	<Details {app} onclose={() => (dialog = undefined)} />
{:else if dialog === 'removal'}
	<FormDialog
		title={t('Remove {name}?', { name })}
		action={t('Remove')}
		submit={remove}
		onclose={() => (dialog = undefined)}
	>
		<p>{t('Its page and its tools go at once. Its data is kept for a later install, unless you delete it.')}</p>
		<Tick
			label={t('Also delete its data ({size}), for good', { size: bytes(app.data_size) })}
			bind:checked={withData}
		/>
	</FormDialog>
{/if}

<style>
	article {
		display: flex;
		flex-direction: column;
		gap: 10px;
		min-width: 0;
		padding: 16px 16px 12px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		background: var(--surface-raised);
		box-shadow: var(--shadow-low);
		overflow-wrap: anywhere;

		> p {
			flex: 1;
			font-size: var(--type-small);
		}
	}

	header,
	footer {
		display: flex;
		gap: 8px;
		align-items: center;
	}

	.name {
		display: grid;
		flex: 1;
		padding-left: 4px;
	}

	small,
	.mention {
		font-size: var(--type-caption);
	}

	.mention {
		flex: 1;
		text-align: end;
	}

	.problem {
		display: -webkit-box;
		overflow: hidden;
		-webkit-box-orient: vertical;
		-webkit-line-clamp: 4;
		line-clamp: 4;
	}
</style>

<!-- @component The rows of a project's name and model. -->
<script lang="ts">
	import { api, body, byId, type Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import { inTurn, Setting } from '../settings/fields/setting';
	import TextField from '../settings/fields/TextField.svelte';
	import ModelField from '../settings/models/ModelField.svelte';
	import ThinkingField from '../settings/models/ThinkingField.svelte';

	let { project }: { project: Api<'Project'> } = $props();

	/** A save's answer shows at once, ahead of the next copy from above. */
	let shown = $derived(project);

	const setting = <Key extends 'name' | 'model' | 'thinking'>(key: Key) =>
		new Setting<NonNullable<Api<'Project'>[Key]>>(shown[key] ?? undefined, (change) =>
			inTurn(async () => {
				const changed = { [key]: change(shown[key] ?? undefined) ?? '' };
				shown = await body(api.PATCH('/api/projects/{id}', { ...byId(project.id), body: changed }));
			}),
		);
</script>

<TextField setting={setting('name')} label={t('Name')} help={t('Leave it empty to use the folder’s.')} />
<ModelField
	setting={setting('model')}
	label={t('Model')}
	help={t('For chats in this project, whichever agent they are with.')}
	unset={t('Default')}
/>
<ThinkingField setting={setting('thinking')} />

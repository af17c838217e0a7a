<!-- @component Writes a memory: a new one, a change to one, or its successor. -->
<script lang="ts">
	import { untrack } from 'svelte';
	import { api, body, byId } from '../api/client';
	import Select from '../automations/Select.svelte';
	import { dayOf, startOf } from '../lang/days';
	import { t } from '../lang/lang.svelte';
	import Labelled from '../settings/fields/Labelled.svelte';
	import Tick from '../settings/fields/Tick.svelte';
	import FormDialog from '../settings/FormDialog.svelte';
	import { projectsQuery } from '../settings/queries';
	import Notice from '../ui/Notice.svelte';
	import { toast } from '../ui/toast.svelte';
	import { kinds, scopes, type Kind, type Task } from './words';

	let { task, onclose }: { task: Task; onclose: () => void } = $props();

	const old = untrack(() => (task.to === 'add' ? undefined : task.memory));
	const edited = untrack(() => (task.to === 'edit' ? old : undefined));
	const keep = edited?.state === 'candidate';
	const lastDay = edited?.expires_at ? dayOf(Date.parse(edited.expires_at) - 1) : '';
	const projects = projectsQuery();

	const content = $state({
		text: edited?.text ?? '',
		kind: old?.kind ?? 'fact',
		scope: old?.scope ?? 'owner',
		pinned: old?.pinned ?? false,
	});
	let until = $state(lastDay);

	async function submit() {
		const end = startOf(until, 1);
		if (edited) {
			const amendment = { ...content, expires_at: until === lastDay ? undefined : end, keep, version: edited.version };
			return api.PATCH('/api/memories/{id}', { ...byId(edited.id), body: amendment });
		}
		const saved = await body(
			api.POST('/api/memories', { body: { ...content, expires_at: end || undefined, replaces: old?.id } }),
		);
		toast(saved.times > 1 ? t('Keel knew that already.') : t('Remembered.'));
	}
</script>

<FormDialog
	title={edited ? t('Edit the memory') : old ? t('Replace the memory') : t('Add a memory')}
	action={keep ? t('Save and keep') : t('Save')}
	disabled={!content.text.trim()}
	{submit}
	{onclose}
>
	{#if edited?.doubt_words}<Notice tone="warn">{edited.doubt_words}</Notice>{/if}
	{#if old && !edited}<p class="soft">{t('Will take the place of:')} {old.text}</p>{/if}
	<Labelled label={t('What to remember')} help={t('One thing, in a sentence that is clear by itself.')}>
		{#snippet children(control)}<textarea {...control} rows="3" bind:value={content.text}></textarea>{/snippet}
	</Labelled>
	<div class="pair">
		<Select label={t('Kind')} options={Object.entries(kinds()) as [Kind, string][]} bind:value={content.kind} />
		<Select label={t('Given to')} options={scopes(projects.value)} bind:value={content.scope} />
	</div>
	<Labelled label={t('Last day')} help={t('Leave it empty for a memory that does not expire.')}>
		{#snippet children(control)}<input {...control} type="date" max="9999-12-30" bind:value={until} />{/snippet}
	</Labelled>
	<Tick label={t('Pin it, so that every turn is given it')} bind:checked={content.pinned} />
</FormDialog>

<style>
	p {
		overflow-wrap: anywhere;
	}

	.pair {
		display: grid;
		grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr));
		gap: 16px 12px;
	}
</style>

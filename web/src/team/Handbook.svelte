<script lang="ts">
	import { untrack } from 'svelte';
	import { api, type Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Notice from '../ui/Notice.svelte';
	import { toast } from '../ui/toast.svelte';
	import { Edit } from './edit';
	import EditForm from './EditForm.svelte';

	interface Props {
		project: string;
		book: Api<'Handbook'>;
		help: string;
		example: string;
		refresh: () => Promise<unknown>;
	}

	let { project, book, help, example, refresh }: Props = $props();

	const id = $props.id();
	const path = untrack(() => ({ id: project, name: book.name }));
	const edit = new Edit(`handbook.${path.id}.${path.name}`, () => ({ text: book.text }));

	async function save({ text = '' }) {
		await api.PUT('/api/projects/{id}/handbooks/{name}', { params: { path }, body: { text, revision: book.revision } });
		await refresh();
		toast(t('{name} is saved.', { name: path.name }));
	}
</script>

<EditForm label={book.name} {edit} {save} {refresh}>
	<header>
		<label for={id} title={book.path}>{book.name}</label>
		<p id="{id}-help" class="soft">{help}</p>
	</header>
	{#if book.problem}<Notice tone="warn">{book.problem}</Notice>{/if}
	<textarea
		{id}
		rows="10"
		spellcheck="false"
		aria-describedby="{id}-help"
		placeholder={example}
		bind:value={() => edit.value.text, (text) => edit.change({ text })}></textarea>
</EditForm>

<style>
	header {
		margin-bottom: -4px;
	}

	label {
		font-weight: 600;
	}

	p {
		font-size: var(--type-small);
	}

	textarea {
		min-height: 10rem;
		max-height: 60dvh;
		padding: 10px 12px;
		font-family: var(--font-mono);
		field-sizing: content;
	}
</style>

<!-- @component Edits a session's title. Enter saves it, and what was typed stays if that fails. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import { composing } from '../ui/keys';
	import { attempt } from '../ui/toast.svelte';
	import { rename } from './actions';
	import type { Session } from './list';

	let { session, inline, ondone }: { session: Session; inline?: boolean; ondone: () => void } = $props();
	// svelte-ignore state_referenced_locally
	const before = session.title;
	let title = $state(before);
	let leaving = false;

	export async function save() {
		if (leaving) return;
		leaving = true;
		if (title === before || (await attempt(() => rename(session, title)))) ondone();
		else leaving = false;
	}

	function onkeydown(event: KeyboardEvent) {
		if (composing(event) || (event.key !== 'Enter' && event.key !== 'Escape')) return;
		event.preventDefault();
		if (event.key === 'Escape') title = before;
		void save();
	}
</script>

<input
	aria-label={t('Title')}
	maxlength="200"
	enterkeyhint="done"
	bind:value={title}
	{onkeydown}
	onblur={() => inline && document.hasFocus() && save()}
	{@attach (input) => queueMicrotask(() => (input.focus(), input.select()))}
/>

<style>
	input {
		width: 100%;
		padding-inline: 7px;
	}
</style>

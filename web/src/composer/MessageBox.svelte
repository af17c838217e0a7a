<!-- @component The text of a draft, with its completions. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import { route } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import { Completion, type Suggestion } from './completion.svelte';
	import type { Draft } from './draft.svelte';
	import type { Delivery } from './send';
	import Suggestions from './Suggestions.svelte';
	import TextArea from './TextArea.svelte';

	interface Props {
		draft: Draft;
		agent?: string;
		project_id?: string;
		members?: Api<'RoomMember'>[];
		placeholder: string;
		onsend: (mode?: Delivery['mode']) => unknown;
		onfiles: (files: File[]) => unknown;
	}

	let { draft, agent, project_id, members, placeholder, onsend, onfiles }: Props = $props();

	const id = $props.id();
	let area = $state<HTMLTextAreaElement>();
	/** Absent while the box lacks the focus. */
	let caret = $state<number>();

	const completion = new Completion(
		() => draft.value.text.slice(0, caret ?? 0),
		() => ({ session: draft.session, agent, project_id }),
		() => members,
	);
	const active = $derived(completion.suggestions[completion.active]);

	export const focus = () => area?.focus();

	const track = () => (caret = area?.selectionStart);

	function pick({ insert }: Suggestion) {
		if (!area || caret === undefined) return;
		area.setRangeText(insert, caret - completion.word.length, caret, 'end');
		draft.change({ text: area.value });
		track();
	}

	function onkeydown(event: KeyboardEvent) {
		if (!active || event.shiftKey) return;
		const whole = active.insert.trim() === completion.word && completion.word[0] === '/';
		if (event.key === 'ArrowDown' || event.key === 'ArrowUp') completion.move(event.key === 'ArrowUp' ? -1 : 1);
		else if (event.key === 'Tab' || (event.key === 'Enter' && !whole)) pick(active);
		else if (event.key === 'Escape') completion.dismiss();
		else return;
		event.preventDefault();
	}

	/** A spreadsheet's cells come as text and as a picture. The text is what was meant. */
	function onpaste(event: ClipboardEvent) {
		const { files = [], types = [] } = event.clipboardData ?? {};
		if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
		event.preventDefault();
		onfiles([...files]);
	}

	/** Unless that would raise a phone's keyboard, or take the focus from somebody walking the sidebar. */
	function arrive(element: HTMLElement) {
		void route.query; // It is new after each move, even to the same place.
		if (matchMedia('(hover: hover)').matches && !document.activeElement?.matches(':focus-visible')) element.focus();
	}
</script>

{#if active}<Suggestions {id} {completion} onpick={pick} />{/if}
<TextArea
	bind:element={area}
	bind:value={() => draft.value.text, (text) => draft.change({ text })}
	aria-label={t('Message')}
	aria-autocomplete="list"
	aria-controls={active && id}
	aria-activedescendant={active && `${id}-${completion.active}`}
	{placeholder}
	oninput={track}
	onkeyup={track}
	onclick={track}
	onblur={() => (caret = undefined)}
	onenter={({ ctrlKey, metaKey }) => onsend(ctrlKey || metaKey ? 'steer' : undefined)}
	{onkeydown}
	{onpaste}
	{@attach arrive}
/>

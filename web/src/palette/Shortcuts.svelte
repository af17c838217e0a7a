<!-- @component Runs the shortcuts, and opens the palette. -->
<script lang="ts">
	import Keyboard from '@lucide/svelte/icons/keyboard';
	import Undo from '@lucide/svelte/icons/undo-2';
	import { actions, offer } from '../frame/actions.svelte';
	import { t } from '../lang/lang.svelte';
	import { composing } from '../ui/keys';
	import { attempt, toasts } from '../ui/toast.svelte';
	import { presses } from './keys';
	import { overlay } from './overlay.svelte';

	const close = () => (overlay.open = undefined);

	function onkeydown(event: KeyboardEvent) {
		if (event.defaultPrevented || event.repeat || composing(event) || !(event.target instanceof Element)) return;
		const inDialog = document.querySelector('dialog:modal');
		if (presses(event, 'mod+k') && (overlay.open || !inDialog)) {
			event.preventDefault();
			overlay.open = overlay.open === 'palette' ? undefined : 'palette';
		}
		const action = !inDialog && actions().find(({ keys }) => keys && presses(event, keys));
		if (!action) return;
		event.preventDefault();
		void attempt(action.run);
	}

	async function load<T>(module: Promise<T>) {
		const loaded = await attempt(() =>
			module.catch(() => Promise.reject(new Error(t('This part could not be loaded')))),
		);
		if (!loaded) close();
		return loaded;
	}

	offer(() => [{ label: t('Keyboard shortcuts'), icon: Keyboard, keys: '?', run: () => (overlay.open = 'shortcuts') }]);

	// A toast's button is far from the focus, and soon gone.
	offer(() => {
		const action = toasts.shown?.action;
		const run = () => ((toasts.shown = undefined), action?.run());
		return action?.label === t('Undo') ? [{ label: action.label, icon: Undo, keys: 'z', run }] : [];
	});
</script>

<svelte:window {onkeydown} />

{#if overlay.open}
	{#await load(overlay.open === 'palette' ? import('./Palette.svelte') : import('./Sheet.svelte')) then loaded}
		{#if loaded}<loaded.default onclose={close} />{/if}
	{/await}
{/if}

<!-- @component Changes the language of the page, and of all that the server says. -->
<script lang="ts">
	import { language, t, type Language } from '../../lang/lang.svelte';
	import Segmented from '../../ui/Segmented.svelte';
	import { attempt } from '../../ui/toast.svelte';
	import { settings } from '../config';

	let shown = $derived(language());

	async function choose(chosen: Language) {
		shown = chosen;
		await attempt(() => settings().at('language').save(chosen));
		shown = settings().value?.language ?? language();
	}

	const options: { value: Language; label: string }[] = [
		{ value: 'en', label: 'English' },
		{ value: 'zh', label: '简体中文' },
	];
</script>

<Segmented label={t('Language')} {options} bind:value={() => shown, choose} />

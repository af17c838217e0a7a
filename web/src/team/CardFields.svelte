<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Entry from '../settings/fields/Entry.svelte';
	import type { Card } from './words';

	type Texts = Pick<Card, 'title' | 'spec'>;

	let { card, onchange }: { card: Texts; onchange: (changed: Partial<Texts>) => void } = $props();
</script>

<Entry label={t('Title')} bind:value={() => card.title, (title) => onchange({ title })} />
<Entry
	label={t('Spec')}
	help={t('What is to be done, and how to tell that it is. Markdown works.')}
	rows={10}
	required={false}
	bind:value={() => card.spec, (spec) => onchange({ spec })}
/>

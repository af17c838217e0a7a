<!-- @component The composer's choice of what is kept: of the next message, or of the whole chat. -->
<script lang="ts">
	import MessagesSquare from '@lucide/svelte/icons/messages-square';
	import type { Api } from '../api/client';
	import type { Draft } from '../composer/draft.svelte';
	import { offer } from '../frame/actions.svelte';
	import { t } from '../lang/lang.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Menu from '../ui/Menu.svelte';
	import { choices, stricter, withholds, wordsFor, type Retention } from './levels';

	let { draft, chat, onchoose }: { draft: Draft; chat: Retention; onchoose: (changed: Api<'Changed'>) => unknown } =
		$props();
	let choosing = $state(false);

	const words = $derived(wordsFor(stricter(draft.value.retention, chat)));
	const label = $derived(t('What is kept of the next message: {retention}', { retention: words.label }));
	const whole = $derived({
		label: t('What is kept of this chat…'),
		icon: MessagesSquare,
		run: () => (choosing = true),
	});
	const items = $derived([
		...choices(draft.value.retention, chat, (chosen) =>
			draft.change({ retention: withholds(chosen) ? chosen : undefined }),
		),
		{ ...whole, help: t('The choices above are for the next message only.'), apart: true },
	]);

	offer(() => [whole]);
</script>

<Menu {label} {items} align="start">
	{#snippet trigger(props)}<IconButton small icon={words.icon} {label} {...props} />{/snippet}
</Menu>
{#if choosing}
	<Lazy
		load={() => import('./ForChat.svelte')}
		retention={chat}
		begun={!!draft.session}
		{onchoose}
		onclose={() => (choosing = false)}
	/>
{/if}

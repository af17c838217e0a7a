<script lang="ts">
	import Eye from '@lucide/svelte/icons/eye';
	import Hand from '@lucide/svelte/icons/hand';
	import ShieldCheck from '@lucide/svelte/icons/shield-check';
	import ShieldOff from '@lucide/svelte/icons/shield-off';
	import type { Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import Menu from '../ui/Menu.svelte';

	type Mode = Api<'Session'>['mode'];

	let { mode, onchoose }: { mode: Mode; onchoose: (changed: Api<'Changed'>) => unknown } = $props();

	const modes = $derived({
		'read-only': { icon: Eye, label: t('Read only'), help: t('Reads and searches, and changes nothing.') },
		ask: { icon: Hand, label: t('Ask first'), help: t('Asks before each edit and each command.') },
		auto: { icon: ShieldCheck, label: t('Auto'), help: t('Works freely in its sandbox, and asks to go beyond it.') },
		full: {
			icon: ShieldOff,
			label: t('Full access'),
			help: t('Runs outside the sandbox with all your rights, and never asks.'),
		},
	});

	async function choose(chosen: Mode) {
		const question = { title: t('Give this chat full access?'), text: modes.full.help, action: t('Give full access') };
		if (chosen !== 'full' || (await confirm(question)))
			await onchoose({ mode: chosen, confirm_full: chosen === 'full' });
	}

	const items = $derived(
		(Object.keys(modes) as Mode[]).map((each) => ({ ...modes[each], checked: each === mode, run: () => choose(each) })),
	);
	const label = $derived(t('Permissions: {mode}', { mode: modes[mode].label }));
</script>

<Menu {label} {items} align="start">
	{#snippet trigger(props)}
		<span class={{ full: mode === 'full' }}>
			<Button small kind="quiet" icon={modes[mode].icon} aria-label={label} {...props}>
				<span class="when-wide">{modes[mode].label}</span>
			</Button>
		</span>
	{/snippet}
</Menu>

<style>
	span {
		display: flex;
	}

	.full {
		--ink-soft: var(--bad);
	}
</style>

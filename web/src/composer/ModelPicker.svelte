<script lang="ts">
	import { all, api, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { compact, dollars, reason } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Dialog from '../ui/Dialog.svelte';
	import { composing } from '../ui/keys';
	import Notice from '../ui/Notice.svelte';
	import Options from '../ui/Options.svelte';
	import Waiting from '../ui/Waiting.svelte';

	interface Props {
		chosen: string;
		usual: string;
		onchoose: (changed: Api<'Changed'>) => unknown;
		onclose: () => void;
	}

	let { chosen, usual, onchoose, onclose }: Props = $props();

	const id = $props.id();
	const most = 100;
	const models = new Query(() => all((query) => api.GET('/api/models', { params: { query } })));

	let typed = $state('');
	let refusal = $state('');

	const describe = ({ context_window: room, price }: Api<'Model'>) =>
		[room && compact(room), price?.input && `${dollars(price.input)} / ${dollars(price.output ?? 0)}`]
			.filter(Boolean)
			.join(' · ');

	const options = $derived.by(() => {
		const wanted = typed.trim();
		const words = wanted.toLowerCase().split(/\s+/);
		const offered = (models.value ?? []).filter(({ error, name }) => !error && (name !== usual || name === chosen));
		const known = [
			{ model: '', label: usual, help: t('Default') },
			...(chosen && !offered.some(({ name }) => name === chosen) ? [{ model: chosen, label: chosen }] : []),
			...offered.map((model) => ({ model: model.name, label: model.name, help: describe(model) })),
		].filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
		if (/^\S+\/\S+$/.test(wanted) && !known.some(({ label }) => label === wanted)) {
			known.push({ model: wanted, label: wanted, help: t('Use this name') });
		}
		return known.slice(0, most).map((option) => ({ ...option, checked: option.model === chosen }));
	});
	let active = $derived((void typed, 0));

	async function pick(option?: { model: string }) {
		if (!option) return;
		try {
			await onchoose({ model: option.model });
			onclose();
		} catch (error) {
			refusal = reason(error);
		}
	}

	function onkeydown(event: KeyboardEvent) {
		const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
		if (by === undefined || composing(event)) return;
		event.preventDefault();
		if (by === 0) void pick(options[active]);
		else active = (active + by + options.length) % options.length;
	}
</script>

<Dialog title={t('Model for this chat')} {onclose}>
	<div class="picker">
		<!-- svelte-ignore a11y_autofocus -->
		<input
			bind:value={typed}
			role="combobox"
			aria-label={t('Search, or type provider/model')}
			placeholder={t('Search, or type provider/model')}
			aria-expanded={options.length > 0}
			aria-controls={id}
			aria-activedescendant={options[active] && `${id}-${active}`}
			autofocus
			{onkeydown}
		/>
		{#if refusal}<Notice tone="bad">{refusal}</Notice>{/if}
		<div class="list">
			{#if options.length > 0}
				<Options {id} label={t('Models')} {options} bind:active onpick={pick} />
			{:else if !models.loading}
				<p class="soft">{t('No model has that in its name.')}</p>
			{/if}
			{#if models.loading}<Waiting />{/if}
		</div>
		{#each [models, ...(models.value ?? [])] as { error }, index (index)}
			{#if error}<Notice tone="warn">{error}</Notice>{/if}
		{/each}
	</div>
	{#snippet footer()}<Button kind="quiet" href="/settings/models">{t('Manage providers')}</Button>{/snippet}
</Dialog>

<style>
	.picker {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 8px;
	}

	.list {
		display: flex;
		flex-direction: column;
		min-height: 6rem;
		max-height: min(18rem, 40dvh);

		:global(.help) {
			text-align: end;
		}
	}

	p {
		margin: auto;
	}
</style>

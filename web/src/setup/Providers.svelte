<!-- @component Has a provider chosen and connected. The first one's model becomes the default. -->
<script lang="ts">
	import ChevronRight from '@lucide/svelte/icons/chevron-right';
	import { api, body, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { defaultModel } from '../api/shared';
	import { go } from '../frame/route.svelte';
	import { language, t } from '../lang/lang.svelte';
	import { Saving } from '../settings/fields/saving.svelte';
	import Button from '../ui/Button.svelte';
	import Notice from '../ui/Notice.svelte';
	import { toast } from '../ui/toast.svelte';
	import Waiting from '../ui/Waiting.svelte';
	import Connect from './Connect.svelte';
	import { setup } from './options';
	import { takeConsent } from './signin';

	let { ondone = () => go('/', { replace: true }) }: { ondone?: () => void } = $props();

	const ollama = new Query(() => body(api.GET('/api/setup/ollama')));
	const found = $derived(ollama.value?.usual ? ollama.value : undefined);
	/** The services for mainland China, which somebody who reads Chinese is offered at once. */
	const mainland: Record<string, string> = $derived({
		'qwen-cn': t('Qwen (China)'),
		'kimi-cn': t('Kimi (China)'),
		'glm-cn': t('GLM (China)'),
		'minimax-cn': t('MiniMax (China)'),
	});
	const presets = $derived(
		setup.value?.presets.map((preset) => ({ ...preset, title: mainland[preset.name] ?? preset.title })) ?? [],
	);
	const local = $derived(found && presets.find(({ name }) => name === 'ollama'));
	/** With no preset, it is a server that Keel does not know. */
	let chosen = $state<{ preset?: Api<'Preset'> }>();
	let everything = $state(false);
	const offered = $derived(
		presets
			.filter((preset) => preset !== local)
			.filter(({ name }, place) => everything || place < 6 || (language() === 'zh' && name in mainland)),
	);

	function done(options: Api<'Options'>, news: string) {
		toast(news);
		ondone();
		setup.set(options);
		defaultModel.set(options.model);
	}

	const consent = takeConsent();
	const returning = new Saving();
	if (consent) {
		void returning.run(async () =>
			done(await body(api.POST('/api/setup/consent', { body: consent })), t('You are signed in.')),
		);
	}
</script>

{#snippet choice(title: string, preset?: Api<'Preset'>, help?: string)}
	<button class={{ wide: help, found: preset && preset === local }} onclick={() => (chosen = { preset })}>
		<span>
			<strong>{title}</strong>
			{#if help}<small class="soft">{help}</small>{/if}
		</span>
		<ChevronRight size={16} />
	</button>
{/snippet}

{#if returning.busy}
	<Waiting />
{:else if chosen}
	<Connect
		preset={chosen.preset}
		found={local && chosen.preset?.name === local.name ? found : undefined}
		{done}
		onback={() => (chosen = undefined)}
	/>
{:else}
	<div class="choices" role="group" aria-label={t('Providers')}>
		{#if returning.error}<div class="wide"><Notice tone="bad">{returning.error}</Notice></div>{/if}
		{#if local && found}
			{@render choice(
				t('Ollama is running on this machine'),
				local,
				t('It needs no key. Its models: {names}', {
					names: found.models.slice(0, 4).join(', ') + (found.models.length > 4 ? '…' : ''),
				}),
			)}
		{/if}
		{#each offered as preset (preset.name)}
			{@render choice(preset.title, preset)}
		{/each}
		{@render choice(t('Another server'), undefined, t('Any address that speaks the OpenAI, Anthropic or Gemini API'))}
		{#if !everything}
			<div class="wide more">
				<Button kind="quiet" onclick={() => (everything = true)}>{t('Show all providers')}</Button>
			</div>
		{/if}
	</div>
{/if}

<style>
	.choices {
		display: grid;
		grid-template-columns: repeat(2, minmax(0, 1fr));
		gap: 8px;
	}

	.wide {
		grid-column: 1 / -1;
	}

	.more {
		text-align: center;
	}

	button {
		display: flex;
		gap: 8px;
		align-items: center;
		justify-content: space-between;
		min-height: 48px;
		padding: 10px 12px 10px 16px;
		border: 1px solid var(--line-strong);
		border-radius: var(--radius-large);
		color: var(--ink-soft);
		transition: background var(--quick);

		&:hover {
			background: var(--hover);
		}
	}

	.found {
		border-color: var(--accent);
		background: var(--accent-soft);
	}

	strong {
		font-weight: 500;
		color: var(--ink);
	}

	small {
		display: block;
		font-size: var(--type-small);
		overflow-wrap: anywhere;
	}
</style>

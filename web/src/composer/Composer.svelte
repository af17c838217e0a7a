<script lang="ts">
	import ArrowUp from '@lucide/svelte/icons/arrow-up';
	import ChevronDown from '@lucide/svelte/icons/chevron-down';
	import CornerDownRight from '@lucide/svelte/icons/corner-down-right';
	import Cpu from '@lucide/svelte/icons/cpu';
	import Paperclip from '@lucide/svelte/icons/paperclip';
	import Square from '@lucide/svelte/icons/square';
	import TextCursor from '@lucide/svelte/icons/text-cursor';
	import { api, body, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { config } from '../api/shared';
	import { offer } from '../frame/actions.svelte';
	import { t } from '../lang/lang.svelte';
	import { withholds } from '../retention/levels';
	import RetentionMenu from '../retention/RetentionMenu.svelte';
	import Sign from '../retention/Sign.svelte';
	import Button from '../ui/Button.svelte';
	import IconButton from '../ui/IconButton.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import type { Draft } from './draft.svelte';
	import DropZone from './DropZone.svelte';
	import Gauge from './Gauge.svelte';
	import MessageBox from './MessageBox.svelte';
	import ModeMenu from './ModeMenu.svelte';
	import Remarks from './Remarks.svelte';
	import { deliver, type Delivery } from './send';
	import ThinkingMenu from './ThinkingMenu.svelte';
	import Uploads from './Uploads.svelte';

	interface Props {
		draft: Draft;
		/** Those of the session, once they are known, or of the one that is to be made. */
		settings?: Api<'NewSession'>;
		context?: Api<'Window'>;
		/** A room's, each of which has its own model, and none of which can be steered. */
		members?: Api<'RoomMember'>[];
		/** The turn whose question waits. */
		asking?: Api<'Turn'>;
		/** Whether anything waits for the user. A message does not answer an approval. */
		waiting?: boolean;
		/** Given while there is a run to stop. */
		stop?: () => Promise<unknown>;
		onchoose: (changed: Api<'Changed'>) => unknown;
		onsend?: () => void;
	}

	let { draft, settings, context, members, asking, waiting, stop, onchoose, onsend }: Props = $props();

	const { agent, project_id, model, thinking, mode, retention = 'standard' } = $derived(settings ?? {});
	const usual = new Query(
		() => body(api.GET('/api/defaults', { params: { query: { agent, project_id } } })),
		'settings',
	);
	const modelName = $derived(model || usual.value?.model || '');

	$effect(() => {
		if (waiting) return draft.dropConflict;
	});

	let box: MessageBox;
	let chooser: HTMLInputElement;
	let picking = $state(false);

	function send(mode?: Delivery['mode']) {
		onsend?.();
		box.focus();
		return draft.send({ mode, asking }, settings);
	}

	const attach = (files: File[]) => draft.attach(files, usual.value ?? { max_upload: Infinity, max_uploads: Infinity });

	function onchange() {
		void attach([...(chooser.files ?? [])]);
		chooser.value = '';
		box.focus();
	}

	offer(() => [
		{ label: t('Write a message'), icon: TextCursor, keys: 'shift+escape', run: () => box.focus() },
		{ label: t('Attach files'), icon: Paperclip, keys: 'mod+u', run: () => chooser.click() },
		{ label: t('Choose a model'), icon: Cpu, run: () => (picking = true) },
		...(stop ? [{ label: t('Stop'), icon: Square, keys: 'mod+shift+backspace', run: stop }] : []),
	]);
</script>

<div class="composer">
	<Remarks {draft} />
	<div class="card">
		{#if withholds(draft.value.retention) || withholds(retention)}<Sign
				own={draft.value.retention}
				chat={retention}
			/>{/if}
		{#if draft.session && draft.value.reply_to}
			<Lazy
				load={() => import('../rooms/Replying.svelte')}
				session={draft.session}
				to={draft.value.reply_to}
				oncancel={() => draft.change({ reply_to: undefined })}
			/>
		{/if}
		<DropZone onfiles={attach} />
		<Uploads {draft} />
		<MessageBox
			bind:this={box}
			{draft}
			{agent}
			{project_id}
			{members}
			placeholder={asking
				? t('Your answer')
				: waiting
					? t('Answer the card first, or queue a message')
					: members
						? t('Write a message, or @ a member')
						: stop
							? t('Queue a message, or steer the work')
							: t('Write a message')}
			onsend={send}
			onfiles={attach}
		/>
		<div class="controls">
			<input bind:this={chooser} type="file" multiple hidden {onchange} />
			<IconButton small icon={Paperclip} label={t('Attach files')} onclick={() => chooser.click()} />
			{#if settings && usual.value}
				<ModeMenu mode={mode ?? usual.value.mode} {onchoose} />
				<RetentionMenu {draft} chat={retention} {onchoose} />
				<span class="model">
					{#if !members || model}<Button
							small
							kind="quiet"
							aria-label={t('Model: {name}', { name: modelName })}
							title={modelName}
							onclick={() => (picking = true)}
						>
							<span class="truncate">{modelName.slice(modelName.indexOf('/') + 1)}</span><ChevronDown size={14} />
						</Button>{/if}
				</span>
				{#if !members || thinking}<ThinkingMenu level={thinking} usual={usual.value.thinking} {onchoose} />{/if}
				{#if context?.room && draft.session}
					{const session = $derived(draft.session)}
					<Gauge {context} oncompact={() => deliver(session, { text: '/compact' })} />
				{/if}
			{:else}
				<span class="model"></span>
			{/if}
			<span class="send">
				{#if config.value?.config.routes?.transcription}<Lazy
						load={() => import('../voice/Microphone.svelte')}
						{draft}
						{attach}
					/>{/if}
				{#if stop && !draft.empty && !asking && !members}
					<Button
						small
						icon={CornerDownRight}
						aria-label={t('Steer')}
						title={t('Add it to the work in progress (Ctrl or ⌘ with Enter)')}
						onclick={() => send('steer')}
					>
						<span class="when-wide">{t('Steer')}</span>
					</Button>
				{/if}
				{#if stop}
					<!-- It takes the place of Send, so the second half of a double click is not meant for it. -->
					<IconButton
						small
						kind={draft.empty ? 'primary' : 'normal'}
						icon={Square}
						label={t('Stop')}
						onclick={({ detail }) => detail < 2 && stop()}
					/>
				{/if}
				{#if !stop || !draft.empty}
					<IconButton
						small
						kind="primary"
						icon={ArrowUp}
						label={stop && !asking ? t('Queue') : t('Send')}
						disabled={draft.empty}
						busy={draft.sending}
						onclick={() => send()}
					/>
				{/if}
			</span>
		</div>
	</div>
</div>

{#if picking}
	<Lazy
		load={() => import('./ModelPicker.svelte')}
		chosen={model ?? ''}
		usual={usual.value?.model ?? ''}
		{onchoose}
		onclose={() => (picking = false)}
	/>
{/if}

<style>
	.composer {
		display: grid;
		flex: none;
		grid-template-columns: minmax(0, 1fr);
		gap: 8px;
		width: min(var(--column) + 16px, 100% - 24px);
		margin: 0 auto 16px;
	}

	.card {
		position: relative;
		border: 1px solid var(--line-strong);
		border-radius: 18px;
		background: var(--surface-raised);
		box-shadow: var(--shadow-low);

		&:has(:global(textarea:focus)) {
			border-color: color-mix(in srgb, var(--accent) 55%, transparent);
		}
	}

	.controls {
		display: flex;
		align-items: center;
		padding: 2px 10px 10px;
		container-type: inline-size;

		@container (width < 28rem) {
			:global(.when-wide) {
				display: none;
			}
		}
	}

	.model {
		display: flex;
		flex: 1;
		justify-content: end;
		min-width: 0;
	}

	.send {
		display: flex;
		gap: 6px;
		margin-left: 6px;

		:global(.lucide-square) {
			fill: currentcolor;
			scale: 0.7;
		}
	}
</style>

<!-- @component A login by QR code. It begins when this opens, and is given up if this closes first. -->
<script lang="ts">
	import { onMount, untrack } from 'svelte';
	import { api, body, byId, type Api } from '../../api/client';
	import { polled } from '../../api/poll.svelte';
	import { Query } from '../../api/query.svelte';
	import { t } from '../../lang/lang.svelte';
	import Button from '../../ui/Button.svelte';
	import Dialog from '../../ui/Dialog.svelte';
	import Loaded from '../../ui/Loaded.svelte';
	import Notice from '../../ui/Notice.svelte';
	import Entry from '../fields/Entry.svelte';
	import { Saving } from '../fields/saving.svelte';

	let { account, platform, onclose }: { account: string; platform: string; onclose: () => void } = $props();
	const it = byId(untrack(() => account));
	const saving = new Saving();
	let digits = $state('');
	let begun: Promise<unknown> | undefined;

	async function load(): Promise<Api<'ChannelLogin'>> {
		await (begun ??= api.POST('/api/channels/{id}/login', it));
		return body(api.GET('/api/channels/{id}/login', it));
	}

	const login = polled(new Query(load), 700);

	function again() {
		begun = undefined;
		return login.refresh();
	}

	async function onsubmit(event: SubmitEvent) {
		event.preventDefault();
		const send = () => api.POST('/api/channels/{id}/login/digits', { ...it, body: { digits: digits.trim() } });
		if (await saving.run(send)) digits = '';
		await login.refresh();
	}

	$effect(() => {
		if (login.value?.state === 'done') onclose();
	});

	// If this fails, the login ends by itself a little later.
	onMount(() => () => void begun?.then(() => api.DELETE('/api/channels/{id}/login', it)).catch(() => {}));
</script>

<Dialog title={t('Sign in to {platform}', { platform })} {onclose}>
	<Loaded query={login}>
		{#snippet children({ state, qr, link, error })}
			{#if state === 'failed'}
				<Notice tone="bad">
					{error}
					{#snippet action()}<Button small onclick={again}>{t('Try again')}</Button>{/snippet}
				</Notice>
			{:else if state === 'digits' || state === 'wrong_digits'}
				<form {onsubmit} {@attach (form) => form.querySelector('input')?.focus()}>
					<Entry label={t('The digits that your phone shows')} inputmode="numeric" bind:value={digits} />
					{#if saving.error || state === 'wrong_digits'}
						<Notice tone="bad">{saving.error || t('Those were not the digits. Look again.')}</Notice>
					{/if}
					<Button kind="primary" type="submit" busy={saving.busy}>{t('Send the digits')}</Button>
				</form>
			{:else}
				<div class="code">
					{#if state === 'waiting'}
						{#if qr}<img src={qr} alt={t('QR code')} />{:else}<code>{link}</code>{/if}
					{/if}
					<p role="status">
						{state === 'waiting'
							? t('Scan this with {platform} on your phone.', { platform })
							: t('Scanned. Confirm on your phone.')}
					</p>
				</div>
			{/if}
		{/snippet}
	</Loaded>
</Dialog>

<style>
	form,
	.code {
		display: grid;
		gap: 12px;
	}

	.code {
		place-content: center;
		justify-items: center;
		min-height: 17rem;
		overflow-wrap: anywhere;
	}

	img {
		width: 15rem;
		max-width: 100%;
		aspect-ratio: 1;
		border-radius: var(--radius);
		image-rendering: pixelated;
	}
</style>

<script lang="ts">
	import { Problem, request } from '../api/client';
	import { reason } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import CopyButton from '../ui/CopyButton.svelte';
	import logo from '../ui/logo.svg';
	import Notice from '../ui/Notice.svelte';

	const codeInLink = () => (location.pathname === '/sign-in' ? location.hash.slice(1) : '');

	let code = $state(codeInLink());
	let expired = $state(false);
	let error = $state('');

	// A link waits for a click, since some previews run scripts.
	async function signIn() {
		try {
			await request('/sign-in', { method: 'POST', body: new URLSearchParams({ code }) });
			location.replace('/');
		} catch (failure) {
			expired = failure instanceof Problem && failure.status === 401;
			error = expired ? '' : reason(failure);
		}
	}
</script>

<svelte:window onhashchange={() => ([code, expired] = [codeInLink(), false])} />

<main>
	<img src={logo} alt="" width="44" height="44" />
	{#if code && !expired}
		<h1>{t('Sign in to Keel')}</h1>
		<p class="soft">{t('This browser will stay signed in for 30 days. The link works once.')}</p>
		<Button kind="primary" onclick={signIn} {@attach (button) => button.focus()}>{t('Sign in')}</Button>
		{#if error}<Notice tone="bad">{error}</Notice>{/if}
	{:else}
		<h1>{expired ? t('This link has expired or has been used') : t('You are not signed in')}</h1>
		<p class="soft">{t('For a new link, run this where Keel is running:')}</p>
		<div class="command"><code>keel link</code><CopyButton text="keel link" /></div>
	{/if}
</main>

<style>
	main {
		display: grid;
		gap: 12px;
		justify-items: center;
		max-width: 26rem;
		margin: auto;
		padding: 24px 24px 12vh;
		text-align: center;
	}

	h1 {
		margin-top: 8px;
		font-size: var(--type-title);
	}

	p {
		margin-bottom: 8px;
	}

	.command {
		display: flex;
		gap: 24px;
		align-items: center;
		padding: 4px 4px 4px 14px;
		border-radius: var(--radius);
		font-size: var(--type-lead);
		background: var(--surface-sunken);
	}
</style>

<!-- @component A webhook's address and secret, which are fetched only when they are asked for. -->
<script lang="ts">
	import { api, body, type Api } from '../api/client';
	import Source from '../content/Source.svelte';
	import { t } from '../lang/lang.svelte';
	import Section from '../settings/Section.svelte';
	import Button from '../ui/Button.svelte';
	import { confirm } from '../ui/confirm.svelte';
	import CopyButton from '../ui/CopyButton.svelte';

	let { id }: { id: string } = $props();
	let hook = $state<Api<'Hook'>>();

	async function reveal(rotate = false) {
		const { url, secret } = await body(
			api.POST('/api/automations/{id}/secret', { params: { path: { id }, query: { rotate } } }),
		);
		hook = { url: new URL(url, location.origin).href, secret };
	}

	async function renew() {
		const question = {
			title: t('Make a new secret?'),
			text: t('Whatever signs with the present one is refused from then on.'),
			action: t('Make a new secret'),
		};
		if (await confirm(question)) await reveal(true);
	}

	const example = ({ url, secret }: Api<'Hook'>) =>
		[
			`secret='${secret}'`,
			'body="{\\"sent\\": $(date +%s)}"',
			`signature=$(printf %s "$body" | openssl dgst -sha256 -hmac "$secret" | sed 's/.* //')`,
			`curl '${url}' -H "X-Hub-Signature-256: sha256=$signature" -d "$body"`,
		].join('\n');
</script>

{#snippet copyable(label: string, text: string, script = false)}
	<div role="group" aria-label={label}>
		<div class="label soft">{label}<CopyButton {text} /></div>
		<Source {text} language={script ? 'bash' : undefined} wrap />
	</div>
{/snippet}

<Section
	title={t('Webhook')}
	help={t(
		'A request fires it if it is signed with the secret, as GitHub or Standard Webhooks sign. A repeat fires nothing.',
	)}
>
	<div class="hook">
		{#if hook}
			{@render copyable(t('Address'), hook.url)}
			{@render copyable(t('Secret'), hook.secret)}
			{@render copyable(t('To try it in a terminal'), example(hook), true)}
		{/if}
		<div class="buttons">
			<Button small onclick={() => (hook ? (hook = undefined) : reveal())}>
				{hook ? t('Hide') : t('Show the address and secret')}
			</Button>
			{#if hook}<Button small kind="quiet" onclick={renew}>{t('Make a new secret')}</Button>{/if}
		</div>
	</div>
</Section>

<style>
	.hook {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 10px;
		padding: 12px 16px;
	}

	.label,
	.buttons {
		display: flex;
		gap: 8px;
		align-items: center;
	}

	.label {
		justify-content: space-between;
		font-size: var(--type-small);
	}
</style>

<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Row from '../settings/fields/Row.svelte';
	import Toggle from '../settings/fields/Toggle.svelte';
	import { notifications } from './notifications.svelte';

	const help = $derived.by(() => {
		switch (notifications.obstacle) {
			case 'insecure':
				return t('Browsers allow notifications only over HTTPS or on localhost, and this page came over plain HTTP.');
			case 'unsupported':
				return t('This browser has no notifications. On an iPhone or iPad, add Keel to the home screen first.');
			case 'blocked':
				return t('This browser blocks notifications from Keel. Allow them in its settings for this site.');
		}
		const reason = notifications.on && notifications.pushFailure;
		if (reason)
			return t('You are told only while Keel is open, since pushes could not be set up: {reason}', { reason });
		return t('Tells this device when Keel needs you, and when a reminder or a result arrives.');
	});

	async function set(on: boolean) {
		await notifications.turn(on);
		if (!on) await (await import('./push')).unsubscribe();
	}
</script>

<Row label={t('Notifications')} {help}>
	{#snippet children(control)}
		<Toggle {...control} on={notifications.on} disabled={!!notifications.obstacle} {set} />
	{/snippet}
</Row>

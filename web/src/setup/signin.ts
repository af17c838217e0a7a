import { api, body } from '../api/client';
import { route } from '../frame/route.svelte';
import { t } from '../lang/lang.svelte';
import { ask } from '../native/bridge';
import { windowKey } from '../native/key';
import { toast } from '../ui/toast.svelte';

const kept = 'keel.provider-sign-in';

/** Leaves for the provider's page, which leads back here with a code. */
export async function beginSignIn(provider: string) {
	if (windowKey()) return signInElsewhere();
	const callback_url = location.origin + location.pathname + (route.query.has('add') ? '?add=1' : '');
	const { url, verifier } = await body(api.POST('/api/setup/sign-in', { body: { provider, callback_url } }));
	sessionStorage.setItem(kept, JSON.stringify({ provider, verifier }));
	location.assign(url);
}

/** The desktop app's window shows no page but Keel's, and a sign-in ends in the tab where it began. */
async function signInElsewhere() {
	await ask('open', (await body(api.POST('/api/sign-in/links'))).url);
	toast(t('Keel is opening in your browser. Sign in to the provider from there.'));
}

/** What this tab has come back with, if it began a sign-in. It is given once. */
export function takeConsent(): { provider: string; verifier: string; code: string } | undefined {
	const [begun, code] = [sessionStorage.getItem(kept), route.query.get('code')];
	sessionStorage.removeItem(kept);
	return begun && code ? { ...JSON.parse(begun), code } : undefined;
}

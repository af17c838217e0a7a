import { all, api } from '../../api/client';
import { shared } from '../../api/query.svelte';
import { config } from '../../api/shared';

const providers = $derived(JSON.stringify(config.value?.config.providers));

/** The models of the providers that are set up. They are asked again only when one of them changes. */
const offered = shared(() => {
	void providers;
	return all((query) => api.GET('/api/models', { params: { query } }));
});

export const modelNames = () => offered.value?.filter(({ error }) => !error).map(({ name }) => name) ?? [];

/** A provider's own names for its models. */
export const modelsOf = (provider: string) =>
	modelNames().flatMap((name) => (name.startsWith(`${provider}/`) ? name.slice(provider.length + 1) : []));

/** Why a provider could not be asked, if it could not. */
export const troubleWith = (provider: string) => offered.value?.find(({ name }) => name === provider)?.error;

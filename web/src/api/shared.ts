import { all, api, body } from './client';
import { shared } from './query.svelte';

export const config = shared(() => body(api.GET('/api/config')), 'settings');

/** It is empty until Keel is set up. One from the environment comes with every known provider, so it is asked for last. */
export const defaultModel = shared(
	async () => config.value && (config.value.config.model || (await body(api.GET('/api/setup'))).model),
);

export const agents = shared(() => all((query) => api.GET('/api/agents', { params: { query } })), 'settings');

/** The agent that a chat is with unless another is chosen. */
export const defaultAgent = 'keel';

export const agentNamed = (id: string) => agents.value?.find((agent) => agent.id === id);

import { all, api, body } from './client';
import { shared } from './query.svelte';

export const config = shared(() => body(api.GET('/api/config')), 'settings');

export const setup = shared(() => body(api.GET('/api/setup')), 'settings');

export const agents = shared(() => all((query) => api.GET('/api/agents', { params: { query } })), 'settings');

/** The agent that a chat is with unless another is chosen. */
export const defaultAgent = 'keel';

export const agentNamed = (id: string) => agents.value?.find((agent) => agent.id === id);

import { api, body } from '../api/client';
import { shared } from '../api/query.svelte';

/** The default model and the known providers. */
export const setup = shared(() => body(api.GET('/api/setup')), 'settings');

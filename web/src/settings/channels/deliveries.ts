import { all, api, type Api } from '../../api/client';
import { t } from '../../lang/lang.svelte';

export type Delivery = Api<'Delivery'>;

export const listDeliveries = (of: { account?: string; session_id?: string }) =>
	all((paging) => api.GET('/api/deliveries', { params: { query: { ...paging, ...of } } }));

export const whyUndelivered = ({ state, error }: Delivery) =>
	state === 'held' ? t('The platform takes no more until somebody writes in that chat.') : error;

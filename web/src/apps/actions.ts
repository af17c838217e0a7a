import type { Action } from '../../../internal/miniapp/sdk/bridge';
import { route } from '../frame/route.svelte';
import type { MenuItem } from '../ui/types';
import { openable, said, stage, titleOf } from './apps.svelte';

/** The actions that apps offer on something. Only an attachment has a media type. */
export const actionsOn = (
	on: 'message' | 'selection' | 'attachment',
	content: () => Promise<Partial<Action>> | Partial<Action>,
	type?: string,
): MenuItem[] =>
	openable().flatMap(({ id: app, manifest: { actions = [] } }) =>
		actions
			.filter((action) => action.on.includes(on))
			.filter(({ accept }) => type === undefined || !accept || [type, type.replace(/\/.*/, '/*')].includes(accept))
			.map(({ id, label }) => ({
				label: said(label),
				help: titleOf(app),
				run: async () =>
					stage.open(app, { kind: 'action', action: { id, session: route.session, ...(await content()) } }),
			})),
	);

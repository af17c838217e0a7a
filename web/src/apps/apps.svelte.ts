// All of apps that the first load needs: which there are, and which is open.
import type { News } from '../../../internal/miniapp/sdk/bridge';
import { all, api, type Api } from '../api/client';
import { shared } from '../api/query.svelte';
import { go, route } from '../frame/route.svelte';
import { Stored } from '../frame/stored.svelte';
import { language } from '../lang/lang.svelte';
import { panel } from '../panel/panel.svelte';

export type App = Api<'App'>;

export const apps = shared(
	() => all((query) => api.GET('/api/apps', { params: { query: { ...query, brief: true } } })),
	'apps',
	'settings',
);

export const appNamed = (id?: string) => apps.value?.find((app) => app.id === id);

export const opens = ({ status, manifest }: App) => status === 'on' && !!manifest.page;

export const openable = () => apps.value?.filter(opens) ?? [];

export const said = (label: Api<'AppLabel'>) => label[language()] || label.en;

export const titleOf = (id: string) => said(appNamed(id)?.manifest.name ?? { en: '' }) || id;

export const appPath = (id: string) => `/apps/${id}`;

/** Whether this browser is recording for an app, or holds audio that one has not taken yet. */
export const holdsAudio = new Stored('audio', false);

/** Where apps show: one at full size, or one in the panel beside any chat. */
class Stage {
	docked = $state<string>();
	/** The panel takes the chat's place, since both do not fit. */
	covers = $state(false);
	/** What waits for an app's page to be ready. */
	mail = $state.raw<{ app: string; news: News }[]>([]);
	/** The chat that was last on show, to which an app at full size sends its drafts. */
	session?: string;

	readonly full = $derived(/^\/apps\/([^/]+)$/.exec(route.path)?.[1]);
	readonly inChat = $derived(!!route.session || route.path === '/');
	/** A chat's own panel takes the place for as long as it is open. */
	readonly shown = $derived(this.full ?? (this.inChat && !(panel.open && route.session) ? this.docked : undefined));

	open(app: string, news?: News) {
		if (news) this.tell(app, news);
		if (this.inChat) [this.docked, panel.open] = [app, false];
		else go(appPath(app));
	}

	tell(app: string, news: News) {
		this.mail = [...this.mail, { app, news }];
	}
}

export const stage = new Stage();

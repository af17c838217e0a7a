import { request } from '../api/client';
import { save } from '../ui/download';
import { attempt } from '../ui/toast.svelte';
import { ask } from './bridge';

const linkAt = ({ target }: Event) => (target instanceof Element ? target.closest('a[href]') : null);

async function keep(url: string) {
	const file = await (await request(url)).blob();
	save(file, file.type.replace('/', '.') || 'file');
}

/** The window has no tabs, and shows no page but Keel's. So other sites go to the browser, and Keel's files to the disk. */
export function followLink(event: MouseEvent) {
	const link = linkAt(event);
	if (!link || event.defaultPrevented || event.button > 1 || link.hasAttribute('download')) return;
	const url = new URL(link.getAttribute('href') ?? '', location.href);
	if (url.origin !== location.origin) {
		event.preventDefault();
		void attempt(() => ask('open', url.href));
	} else if (url.pathname.startsWith('/api/')) {
		event.preventDefault();
		void attempt(() => keep(url.href));
	}
}

/** The web view's own menu would open a link in this window. */
export function withoutLinkMenu(event: Event) {
	if (linkAt(event)) event.preventDefault();
}

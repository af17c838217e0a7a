import './theme/tokens.css';
import './theme/base.css';
import './theme/theme.svelte';
import { mount } from 'svelte';
import App from './frame/App.svelte';

// A browser never tries again for a part that failed to load, in an outage or because Keel was upgraded.
addEventListener('vite:preloadError', async () => {
	const entry = document.querySelector('script[src]')?.getAttribute('src') ?? '';
	for (let outage = false; ; outage = true) {
		const page = await fetch('/', { cache: 'no-store' }).catch(() => undefined);
		if (page?.ok) return (outage || !(await page.text()).includes(entry)) && location.reload();
		await new Promise((resume) => setTimeout(resume, 2000));
	}
});

if (location.pathname === '/window') void import('./native/arrive').then(({ arrive }) => arrive());
else mount(App, { target: document.body });

import './theme/tokens.css';
import './theme/base.css';
import './theme/theme.svelte';
import { mount } from 'svelte';
import App from './frame/App.svelte';

// A part that is loaded late is gone once Keel has been upgraded, and the new build has its successor.
addEventListener('vite:preloadError', async () => {
	const fresh = await fetch('/', { cache: 'no-store' }).then(
		(response) => response.text(),
		() => undefined,
	);
	const entry = document.querySelector('script[src]')?.getAttribute('src');
	if (fresh && entry && !fresh.includes(entry)) location.reload();
});

mount(App, { target: document.body });

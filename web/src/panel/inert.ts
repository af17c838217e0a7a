import DOMPurify from 'dompurify';
import { request } from '../api/client';
import { addressOf } from '../content/address';
import { pictureUrl } from '../content/picture';

/** How many of its own pictures and style sheets a page is given. */
const mostParts = 40;
const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";
const loaders = ['src', 'href', 'xlink:href', 'poster', 'background'];

/**
 * Returns a page that needs nothing from anywhere: its files are put inside it, and all else that would run or load is
 * taken out. Its frame and its policy forbid those anyway, so this only spares it the refusals.
 */
export async function inert(html: string, urlOf: (path: string) => string): Promise<string> {
	const root = DOMPurify.sanitize(html, {
		WHOLE_DOCUMENT: true,
		RETURN_DOM: true,
		ADD_TAGS: ['link'],
		FORBID_TAGS: ['audio', 'video', 'source', 'track', 'form'],
		FORBID_ATTR: ['srcset', 'imagesrcset', 'autofocus'],
	}) as HTMLElement;

	let parts = 0;
	async function detach(element: Element, name: string) {
		const href = element.getAttribute(name) ?? '';
		const address = addressOf(href);
		if (href.startsWith('#') && element.matches('a')) return element.setAttribute(name, `about:srcdoc${href}`);
		if (href.startsWith('#') || (address.kind === 'picture' && element.matches('img, image'))) return;
		element.removeAttribute(name);
		if (address.kind !== 'file' || !element.matches('img, link[rel~=stylesheet]') || ++parts > mostParts) return;
		const url = urlOf(address.path);
		if (element.matches('img')) return element.setAttribute(name, await embedded(await pictureUrl(address.path, url)));
		const style = root.ownerDocument.createElement('style');
		style.textContent = (await (await request(url)).text()).replaceAll('</', '<\\/');
		element.replaceWith(style);
	}
	// A part that is missing is left out, as a browser would.
	await Promise.allSettled(
		[...root.querySelectorAll('*')].flatMap((element) =>
			loaders.filter((name) => element.hasAttribute(name)).map((name) => detach(element, name)),
		),
	);

	for (const link of root.querySelectorAll('link')) link.remove();
	for (const style of root.querySelectorAll('style')) style.textContent = closed(style.textContent);
	for (const styled of root.querySelectorAll('[style]'))
		styled.setAttribute('style', closed(styled.getAttribute('style') ?? ''));
	return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">${root.outerHTML}`;
}

const closed = (css: string) =>
	css
		.replace(/@import\s*(url\([^)]*\)|"[^"]*"|'[^']*')[^;\n]*;?/gi, '')
		.replace(/url\((?!\s*["']?(data:|#))[^)]*\)/gi, 'none');

/** The frame has no origin, and so no sign-in with which to fetch a file. */
async function embedded(url: string): Promise<string> {
	if (url.startsWith('data:')) return url;
	const reader = new FileReader();
	reader.readAsDataURL(await (await request(url)).blob());
	await new Promise((resolve) => (reader.onloadend = resolve));
	return String(reader.result);
}

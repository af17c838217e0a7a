import { request } from '../api/client';
import { extensionOf } from './address';

/** As a picture, SVG runs no script and loads nothing. Opened from a data: address, it has no origin either. */
export const svgUrl = (svg: string) => `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;

/** Returns what an <img> can show of a file. The server never says that one is SVG, since that could be a live page. */
export async function pictureUrl(path: string, url: string): Promise<string> {
	return extensionOf(path) === 'svg' ? svgUrl(await (await request(url)).text()) : url;
}

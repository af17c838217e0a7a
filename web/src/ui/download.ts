import { request } from '../api/client';

/** Offers a file to save. It loses its type, so that no browser shows it as a page of Keel's. */
export function save(content: Blob, name: string) {
	const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
	Object.assign(document.createElement('a'), { href, download: name }).click();
	URL.revokeObjectURL(href);
}

/** Saves what the server has at an address. It is fetched first, so that a failure is told and not saved as the file. */
export const download = async (url: string, name: string) => save(await (await request(url)).blob(), name);

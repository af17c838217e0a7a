import { request } from '../api/client';

/** Saves what the server has at an address. It is fetched first, so that a failure is told and not saved as the file. */
export async function download(url: string, name: string) {
	const href = URL.createObjectURL(await (await request(url)).blob());
	Object.assign(document.createElement('a'), { href, download: name }).click();
	URL.revokeObjectURL(href);
}

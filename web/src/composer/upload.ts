import { request, type Api } from '../api/client';
import { bytes } from '../lang/format';
import { t } from '../lang/lang.svelte';

export async function upload(file: File, limit: number): Promise<Api<'Upload'>> {
	const { name, size } = file;
	if (size > limit) {
		throw new Error(t('{name} is {size}, and the limit is {limit}.', { name, size: bytes(size), limit: bytes(limit) }));
	}
	// To read it first tells a file that cannot be read from a server that does not answer.
	const content = await file.arrayBuffer().catch(() => {
		throw new Error(
			t('{name} cannot be read. Attach files, not folders, of up to {limit} each.', { name, limit: bytes(limit) }),
		);
	});
	if (content.byteLength === 0) throw new Error(t('{name} is empty.', { name }));
	const headers = { 'Content-Type': 'application/octet-stream' };
	return (
		await request(`/api/uploads?${new URLSearchParams({ name })}`, {
			method: 'POST',
			body: new Blob([content]),
			headers,
		})
	).json();
}

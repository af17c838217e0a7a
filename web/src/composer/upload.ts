import { request, type Api } from '../api/client';
import { bytes } from '../lang/format';
import { t } from '../lang/lang.svelte';

/** Models refuse a picture much larger than this, and a phone's photos are. */
const largestPicture = 3_500_000;
const longestSide = 2400;

export async function upload(file: File, limit: number): Promise<Api<'Upload'>> {
	const { name, size } = file;
	if (size > limit) {
		throw new Error(t('{name} is {size}, and the limit is {limit}.', { name, size: bytes(size), limit: bytes(limit) }));
	}
	const content = await (
		size > largestPicture && /^image\/(png|jpeg|webp)$/.test(file.type) ? shrink(file) : read(file)
	).catch(() => {
		throw new Error(
			t('{name} cannot be read. Attach files, not folders, of up to {limit} each.', { name, limit: bytes(limit) }),
		);
	});
	if (content.size === 0) throw new Error(t('{name} is empty.', { name }));
	const headers = { 'Content-Type': 'application/octet-stream' };
	return (
		await request(`/api/uploads?${new URLSearchParams({ name })}`, { method: 'POST', body: content, headers })
	).json();
}

/** To read it first tells a file that cannot be read from a server that does not answer. */
const read = async (file: File) => new Blob([await file.arrayBuffer()]);

async function shrink(file: File) {
	const picture = await createImageBitmap(file);
	const scale = Math.min(1, longestSide / Math.max(picture.width, picture.height));
	const canvas = new OffscreenCanvas(Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
	const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
	context.fillStyle = 'white'; // JPEG would make what is transparent black.
	context.fillRect(0, 0, canvas.width, canvas.height);
	context.drawImage(picture, 0, 0, canvas.width, canvas.height);
	return canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 });
}

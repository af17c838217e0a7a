import { request, t } from 'keel/page';

/** What a route takes. */
const largest = 16 << 20;

/** Makes a meeting of a recording, and returns its id. */
export async function upload(file: File) {
	if (file.size > largest)
		throw new Error(
			t(`${file.name} is over 16 MB. Split or compress it first.`, `${file.name} 超过 16 MB，请先拆分或压缩。`),
		);
	const query = new URLSearchParams({ title: file.name.replace(/\.\w+$/, '') });
	return (await request<{ id: number }>(`POST /recordings?${query}`, file)).id;
}

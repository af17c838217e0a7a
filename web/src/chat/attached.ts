import type { Api } from '../api/client';

export type Attached = Pick<Api<'Message'>, 'images' | 'files'>;

export const nameOf = (path: string) => path.slice(path.search(/[^/\\]*$/));

/** What came with a message, in the form in which it can be sent again. */
export const uploadsOf = ({ images = [], files = [] }: Attached): Api<'Upload'>[] => [
	...images.map(({ hash }) => ({ hash, name: '', image: true })),
	...files.map(({ hash, path, size }) => ({ hash, name: nameOf(path), size })),
];

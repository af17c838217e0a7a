import type { Api } from '../api/client';
import { nameOf } from '../content/address';

export type Attached = Pick<Api<'Message'>, 'images' | 'files'>;

/** What came with a message, in the form in which it can be sent again. */
export const uploadsOf = ({ images = [], files = [] }: Attached): Api<'Upload'>[] => [
	...images.map(({ hash, original }) => ({ hash: original ?? hash, name: '', image: true })),
	...files.map(({ hash, path, size }) => ({ hash, name: nameOf(path), size })),
];

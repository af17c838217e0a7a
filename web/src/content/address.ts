/** Where a link or a picture in somebody else's text leads. */
export type Address =
	| { kind: 'remote'; url: string }
	| { kind: 'file'; path: string }
	| { kind: 'picture'; url: string }
	| { kind: 'nowhere' };

export function addressOf(href: string): Address {
	if (/^(https?:|mailto:|tel:)/i.test(href)) return { kind: 'remote', url: href };
	if (href.startsWith('//')) return { kind: 'remote', url: `https:${href}` };
	if (/^data:image\//i.test(href)) return { kind: 'picture', url: href };
	// Models write file:///a.go, sandbox:/a.go and a.go:12.
	const path = href.replace(/^(file:\/\/|sandbox:)/i, '').replace(/(:\d+){0,2}([?#].*)?$/, '');
	if (!path || /^[a-z][\w+.-]+:/i.test(path)) return { kind: 'nowhere' };
	try {
		return { kind: 'file', path: decodeURIComponent(path) };
	} catch {
		return { kind: 'file', path }; // Its percent sign is just that.
	}
}

export const nameOf = (path: string) => path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);

export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf('/'), 0));

/** Returns the lower-case extension, or the whole name of a file such as Makefile. */
export const extensionOf = (path: string) => nameOf(path).replace(/^.*\./, '').toLowerCase();

/** Returns the path that a file means by one that it holds. */
export function beside(file: string, path: string): string {
	if (path.startsWith('/')) return path;
	const names = file.split('/').slice(0, -1);
	for (const name of path.split('/')) {
		if (name === '..' && names.length > 0 && names.at(-1) !== '..') names.pop();
		else if (name !== '.' && name !== '') names.push(name);
	}
	return names.join('/');
}

import type { Attachment } from 'svelte/attachments';

/** Makes a text an element's content. Only what differs is replaced, since to set it anew would drop a selection. */
export function written(text: string): Attachment {
	return (element) => {
		const node = element.firstChild instanceof Text ? element.firstChild : element.appendChild(new Text());
		const old = node.data;
		let same = 0;
		while (same < old.length && old[same] === text[same]) same++;
		node.replaceData(same, old.length - same, text.slice(same));
	};
}

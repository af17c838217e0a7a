import type { Attachment } from 'svelte/attachments';

/** Shows a <dialog>, and gives the focus back when it is removed. */
export const modal: Attachment<HTMLDialogElement> = (dialog) => {
	const opener = document.activeElement;
	dialog.showModal();
	return () => {
		if (opener instanceof HTMLElement) queueMicrotask(() => opener.focus());
	};
};

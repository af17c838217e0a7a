import { mount, unmount } from 'svelte';
import { draftOf } from '../composer/draft.svelte';
import { go } from '../frame/route.svelte';

export function newChatIn(project_id: string) {
	draftOf().choose({ project_id });
	go('/');
}

export async function addProject() {
	const { default: AddProject } = await import('./AddProject.svelte');
	const dialog = mount(AddProject, { target: document.body, props: { onclose: () => void unmount(dialog) } });
}

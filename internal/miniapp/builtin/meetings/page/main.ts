import { onAction, onChange } from 'keel/page';
import { list } from './list';
import { view } from './meeting';
import { recorder, watchRecorder } from './recorder';
import { upload } from './upload';

const all = list(open);
let shown = all;
let followed: number | undefined;
document.body.append(all.element);

onChange(() => shown.refresh());
watchRecorder(() => {
	// The list gives way to a recording that starts, or that was running when the page opened.
	const fresh = recorder.meeting !== followed;
	followed = recorder.meeting;
	return fresh && followed && shown === all ? open(followed) : shown.refresh();
});
onAction(async ({ file }) => file && open(await upload(file)));

function open(id: number) {
	return show(
		view(id, () => show(all, `meeting-${id}`)),
		'back',
	);
}

async function show(next: typeof shown, focus: string) {
	shown = next;
	await next.refresh();
	if (shown !== next) return;
	document.body.replaceChildren(next.element);
	(document.getElementById(focus) ?? document.getElementById('record'))?.focus();
}

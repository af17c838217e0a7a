import { onAction, onChange, request, t } from 'keel/page';
import { list } from './list';
import { view } from './meeting';
import { recorder, watchRecorder } from './recorder';

/** What a route takes. */
const largest = 16 << 20;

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
onAction(async ({ file }) => {
	if (!file) return;
	if (file.size > largest)
		throw new Error(
			t(`${file.name} is over 16 MB. Split or compress it first.`, `${file.name} 超过 16 MB，请先拆分或压缩。`),
		);
	const query = new URLSearchParams({ title: file.name.replace(/\.\w+$/, '') });
	await open((await request<{ id: number }>(`POST /recordings?${query}`, file)).id);
});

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

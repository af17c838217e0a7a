import { h, onAction, onChange, onOpen, request, t } from 'keel/page';
import type { Note } from '../types';
import { read } from './attachment';
import { editor } from './editor';
import { list } from './list';

const notes = list(open, create);
const hint = <p class="empty" />;
const pane = <main>{hint}</main>;
let shown: ReturnType<typeof editor> | undefined;
document.body.append(notes.element, pane);

onChange(() => {
	hint.textContent = t('Pick a note, or start a new one.', '选一条笔记，或新建一条。');
	return Promise.all([notes.show(shown?.id), shown?.fields.sync()]);
});
onOpen(open);
onAction(async ({ text, file, session }) => {
	await show(await request<Note>('POST /notes', { ...(file ? await read(file) : { text }), session }));
});

async function open(id: string | number) {
	if (Number(id) !== shown?.id) await show(await request<Note>(`GET /notes/${id}`));
}

async function create() {
	await show(await request<Note>('POST /notes', {}));
}

async function close() {
	const id = shown?.id;
	await show(undefined);
	(document.getElementById(`note-${id}`) ?? document.getElementById('new'))?.focus();
}

async function show(note?: Note) {
	if (shown) await leave(shown);
	shown = note && editor(note, close);
	pane.replaceChildren(shown?.element ?? hint);
	(note?.text || note?.title ? shown?.fields.text : shown?.fields.title)?.focus({ preventScroll: true });
	shown?.fields.text.setSelectionRange(0, 0);
	await notes.show(note?.id);
}

/** Throws rather than drop what is not saved. A note that was left blank is not kept. */
async function leave({ id, fields }: NonNullable<typeof shown>) {
	while (fields.unsaved) {
		await fields.sync();
		if (fields.failure) throw new Error(t('This note is not saved yet: ', '这条笔记尚未保存：') + fields.failure);
	}
	if (!fields.note.title && !fields.note.text) await request(`DELETE /notes/${id}`);
}

import { call, h, onAction, onChange, onOpen, redraw, request, t } from 'keel/page';
import type { Listing, State, Task } from '../types';
import { editor } from './editor';
import { taskForm } from './form';
import { Row } from './row';
import { section } from './section';

const adder = taskForm('new', { text: '', due: '' }, async (fields) => {
	latest = (await call<Task>('add', fields)).id;
	void refresh();
});
const search = (
	<input type="search" maxlength="200" hidden oninput={() => ((latest = 0), refresh())} />
) as HTMLInputElement;
const open = section(undefined, refresh);
const done = section(() => t('Done', '已完成'), refresh);
const removed = section(() => t('Recently deleted', '最近删除'), refresh);
const empty = <p class="empty" hidden />;
const undo = <div class="undo row" role="status" />;
document.body.append(h('main', null, adder.element, search, empty, open.element, done.element, removed.element, undo));

const editors = new Map<number, ReturnType<typeof editor>>();
let shown: Record<State, Listing> | undefined;
let deleted: number | undefined;
/** The task that was last added or linked to, which is shown however far down it belongs. */
let latest = 0;
let asked = 0;

onChange(refresh);
onOpen(reveal);
onAction(async ({ text = '' }) => {
	const letters = [...text.trim()];
	const task = await call<Task>('add', { text: letters.length > 300 ? `${letters.slice(0, 300).join('')}…` : text });
	await reveal(task.id);
});

async function refresh() {
	adder.label(t('Add a task', '添加待办'), t('Add', '添加'));
	const mine = ++asked;
	const limits = `open=${open.limit}&done=${done.limit}&removed=${removed.limit}`;
	const query = `${limits}&also=${latest}&${new URLSearchParams({ containing: search.value })}`;
	const answer = await request<typeof shown>(`GET /tasks?${query}`);
	if (mine === asked || !shown) shown = answer;
	draw();
}

function draw() {
	if (!shown) return;
	const boxes = () => [...open.element.querySelectorAll<HTMLElement>('[type=checkbox]')];
	const place = boxes().findIndex((box) => box === document.activeElement);

	open.show(rows('open', shown.open), shown.open.total);
	done.show(rows('done', shown.done), shown.done.total);
	removed.show(rows('removed', shown.removed), shown.removed.total);
	search.placeholder = search.ariaLabel = t('Search tasks', '搜索待办');
	// A short list needs no search. Once it is there, it stays.
	search.hidden &&= shown.open.total + shown.done.total <= 10;
	empty.hidden = shown.open.tasks.length > 0;
	empty.replaceChildren(...nothing(shown.done.total > 0));
	drawUndo(shown.removed.tasks.find(({ id }) => id === deleted));
	// A ticked task leaves the list, and the keyboard goes on to the next.
	if (place >= 0 && document.activeElement === document.body) (boxes()[place] ?? adder.text).focus();
}

function nothing(anyDone: boolean) {
	if (search.value.trim()) return [t('No open task has those words.', '没有包含这些词的未完成待办。')];
	return [
		<strong>{anyDone ? t('All done', '全部完成了') : t('Nothing to do yet', '还没有待办')}</strong>,
		t('Add a task here, or ask for one in any chat.', '在这里添加，或在任意对话里说一声。'),
	];
}

/** An editor stays in the list where it was opened, whatever has become of its task. */
function rows(state: State, { tasks }: Listing) {
	const here = tasks.filter(({ id }) => (editors.get(id)?.task.state ?? state) === state);
	const edited = [...editors.values()].map(({ task }) => task).filter((task) => task.state === state);
	return [...edited.filter((task) => !here.some(({ id }) => id === task.id)), ...here].map(row);
}

function row(task: Task) {
	return editors.get(task.id)?.draw() ?? <Row task={task} onedit={() => edit(task)} onremove={() => remove(task)} />;
}

function edit(task: Task) {
	const opened = editor(task, async () => {
		editors.delete(task.id);
		await refresh();
		document.getElementById(`edit-${task.id}`)?.focus();
	});
	editors.set(task.id, opened);
	draw();
	opened.text.focus();
}

async function remove({ id }: Task) {
	await call('remove', { id });
	deleted = id;
	await refresh();
	undo.querySelector('button')?.focus();
}

function drawUndo(task?: Task) {
	if (!task) return redraw(undo);
	redraw(
		undo,
		<span class="grow">{t(`Deleted “${task.text}”`, `已删除“${task.text}”`)}</span>,
		<button id={`undo-${task.id}`} onclick={() => call('remove', { id: task.id, undo: true })}>
			{t('Undo', '撤销')}
		</button>,
		<button class="quiet" aria-label={t('Dismiss', '关闭')} onclick={() => ((deleted = undefined), draw())}>
			×
		</button>,
	);
}

async function reveal(id: string | number) {
	latest = Number(id);
	await refresh();
	const element = document.getElementById(`task-${id}`);
	element?.closest('details')?.setAttribute('open', '');
	element?.scrollIntoView({ block: 'center' });
	element?.animate({ background: ['var(--accent-soft)', 'none'] }, { duration: 2000, easing: 'ease-in' });
}

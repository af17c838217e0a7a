import { call, h, t } from 'keel/page';
import type { Task } from '../types';
import { taskForm } from './form';

/** Stands in for a task's row until it is saved or cancelled. */
export function editor(task: Task, close: () => unknown) {
	const start = { text: task.text, due: task.due ?? '' };
	const form = taskForm(`editor-${task.id}`, start, async ({ text, due }) => {
		// Only what was changed here is sent, so what the agent did to the rest meanwhile stays.
		await call('edit', { id: task.id, ...(text !== start.text && { text }), ...(due !== start.due && { due }) });
		await close();
	});
	const cancel = <button type="button" class="quiet" onclick={close} />;
	form.element.append(cancel);
	const onkeydown = (event: KeyboardEvent) => event.key === 'Escape' && !event.isComposing && close();
	const element = <li onkeydown={onkeydown}>{form.element}</li>;

	function draw() {
		form.label(t('Task', '待办'), t('Save', '保存'));
		cancel.textContent = t('Cancel', '取消');
		return element;
	}

	return { task, text: form.text, draw };
}

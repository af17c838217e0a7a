import { call, h, t } from 'keel/page';
import type { Task } from '../types';
import { Due } from './due';

interface Props {
	task: Task;
	onedit: () => void;
	onremove: () => void;
}

export function Row({ task, onedit, onremove }: Props) {
	const { id, text, state } = task;
	if (state === 'removed') {
		return (
			<li id={`task-${id}`} class="removed">
				<span class="text grow">{text}</span>
				<button
					class="quiet"
					aria-label={t(`Restore ${text}`, `恢复 ${text}`)}
					onclick={() => call('remove', { id, undo: true })}
				>
					{t('Restore', '恢复')}
				</button>
			</li>
		);
	}

	function tick(event: Event) {
		event.preventDefault(); // The box shows what is stored, and so never a tick that failed.
		return call('complete', { id, done: state === 'open' });
	}

	return (
		<li id={`task-${id}`} class={state}>
			<input id={`tick-${id}`} type="checkbox" aria-label={text} checked={state === 'done'} onclick={tick} />
			<button id={`edit-${id}`} class="text grow" title={t('Edit', '编辑')} onclick={onedit}>
				<span>{text}</span>
				{task.due && <Due task={task} />}
			</button>
			<button
				id={`remove-${id}`}
				class="quiet remove"
				title={t('Delete', '删除')}
				aria-label={t(`Delete ${text}`, `删除 ${text}`)}
				onclick={onremove}
			/>
		</li>
	);
}

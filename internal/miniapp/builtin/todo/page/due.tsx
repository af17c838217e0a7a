import { appearance, h, t } from 'keel/page';
import type { Task } from '../types';

/** Says when a task is due. It is worked out here, since only the browser knows the user's today. */
export function Due({ task }: { task: Task }) {
	const date = new Date(`${task.due}T00:00`);
	const days = Math.round((date.getTime() - new Date().setHours(0, 0, 0, 0)) / 86_400_000);
	const { language } = appearance();
	const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
	const words =
		Math.abs(days) <= 1
			? new Intl.RelativeTimeFormat(language, { numeric: 'auto' }).format(days, 'day')
			: date.toLocaleDateString(language, { year, month: 'short', day: 'numeric' });
	const urgency = task.state !== 'open' || days > 0 ? 'later' : days < 0 ? 'overdue' : 'today';
	return (
		<time class={urgency} datetime={task.due}>
			{urgency === 'overdue' ? t(`Overdue · ${words}`, `已逾期 · ${words}`) : words}
		</time>
	);
}

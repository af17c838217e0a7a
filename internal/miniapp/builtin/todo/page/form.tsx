import { h, t } from 'keel/page';

export interface Fields {
	text: string;
	due: string;
}

/** The fields of a task, to add or to edit one. It is made once, so a refresh leaves what is typed in it. */
export function taskForm(id: string, start: Fields, save: (fields: Fields) => Promise<unknown>) {
	const text = (
		<input id={`${id}-text`} class="grow" maxlength="1000" autocomplete="off" required />
	) as HTMLInputElement;
	const due = (<input id={`${id}-due`} type="date" max="9999-12-31" />) as HTMLInputElement;
	const button = (<button class="primary" />) as HTMLButtonElement;
	[text.value, due.value] = [start.text, start.due];

	async function submit(event: Event) {
		event.preventDefault();
		const fields = { text: text.value, due: due.value };
		// It is cleared at once, so that the next task can be typed while this one is saved.
		text.value = due.value = '';
		try {
			await save(fields);
		} catch (error) {
			[text.value, due.value] = [`${fields.text} ${text.value}`.trim(), fields.due];
			throw error;
		}
	}

	return {
		element: (
			<form class="row" onsubmit={submit}>
				{text}
				{due}
				{button}
			</form>
		),
		text,
		label(field: string, action: string) {
			text.placeholder = text.ariaLabel = field;
			due.title = due.ariaLabel = t('Due date', '到期日');
			button.textContent = action;
		},
	};
}

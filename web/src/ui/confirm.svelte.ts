interface Question {
	title: string;
	text: string;
	/** The words on the button that goes ahead. */
	action: string;
}

export const confirmation = $state<{ open?: Question & { answer: (yes: boolean) => void } }>({});

/** Asks before something that is dangerous or cannot be undone. */
export const confirm = (question: Question) =>
	new Promise<boolean>((answer) => (confirmation.open = { ...question, answer })).finally(
		() => (confirmation.open = undefined),
	);

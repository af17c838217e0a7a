interface Question {
	title: string;
	text: string;
	/** The words on the button that goes ahead. */
	action: string;
}

export const confirmation = $state<{ open?: Question & { answer: (yes: boolean) => void } }>({});

/** Asks before something that is dangerous or cannot be undone. */
export const confirm = (question: Question) =>
	new Promise<boolean>((resolve) => {
		function answer(yes: boolean) {
			// A dialog says that it has closed only a moment later, when the next may have taken its place.
			if (confirmation.open?.answer === answer) confirmation.open = undefined;
			resolve(yes);
		}
		confirmation.open = { ...question, answer };
	});

export type State = 'open' | 'done' | 'removed';

export interface Task {
	id: number;
	text: string;
	/** YYYY-MM-DD */
	due: string | null;
	state: State;
}

export interface Listing {
	tasks: Task[];
	total: number;
}

export type Status = 'unfinished' | 'transcribing' | 'writing' | 'failed' | 'done';

export interface Summary {
	id: number;
	title: string;
	started_at: number;
	status: Status;
}

export interface Listing {
	meetings: Summary[];
	total: number;
}

export interface Meeting extends Summary {
	finished: 0 | 1;
	removed_at: number | null;
	/** With an error, when it is tried again, if ever. */
	due_at: number | null;
	error: string | null;
	minutes: string;
	segments: Segment[];
}

export interface Segment {
	id: number;
	at: number;
	/** Is null until it is transcribed, and empty for silence. */
	text: string | null;
}

import { createContext } from 'svelte';

/** What the parts of one Markdown text share. */
export interface Reader {
	readonly streaming: boolean;
	readonly onfile?: (path: string) => void;
	readonly fileUrl?: (path: string) => string;
}

export const [getReader, setReader] = createContext<Reader>();

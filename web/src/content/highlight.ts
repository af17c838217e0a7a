export interface Job {
	text: string;
	language: string;
}

/** Beyond so many characters a text stays plain. */
const most = 400_000;
/** A grammar that takes longer than so many milliseconds is stuck, and holds up every other text. */
const patience = 20_000;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

function ask(job: Job): Promise<string[]> {
	const asked = (worker ??= new Worker(new URL('./highlighter.ts', import.meta.url), { type: 'module' }));
	return new Promise((resolve) => {
		const giveUp = () => {
			clearTimeout(timer);
			asked.terminate();
			worker = undefined;
			resolve([]);
		};
		const timer = setTimeout(giveUp, patience);
		asked.onerror = giveUp;
		asked.onmessage = ({ data }: MessageEvent<string[]>) => {
			clearTimeout(timer);
			resolve(data);
		};
		asked.postMessage(job);
	});
}

/**
 * Returns the marks of each line: the length and tone of its runs, such as "4keyword1plain".
 * Being a string, they are equal for a line that has not changed, which so is not drawn again.
 */
export function highlight(text: string, language: string): Promise<string[]> {
	const marks = queue.then(() => ask({ text: text.slice(0, most), language }));
	queue = marks;
	return marks;
}

/** Cuts a line by its marks. What has been added to it since is plain, and so is the rest of a very busy one. */
export function runsOf(line: string, marks: string): { text: string; tone?: string }[] {
	const mostRuns = 300;
	let at = 0;
	const runs = [...marks.matchAll(/(\d+)(\D+)/g)]
		.slice(0, mostRuns)
		.map(([, length, tone]) => ({ text: line.slice(at, (at += Number(length))), tone }));
	return [...runs, { text: `${line.slice(at)}\n` }];
}

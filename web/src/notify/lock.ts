/** Takes a Web Lock, where there are any, until the result is called. What `onheld` returns is called on letting go. */
export function lock(name: string, mode: LockMode, onheld?: () => () => void) {
	const stop = new AbortController();
	const stopped = new Promise((resolve) => (stop.signal.onabort = resolve));
	const hold = () => stopped.then(onheld?.());
	navigator.locks?.request(name, { mode, signal: stop.signal }, hold).catch(() => {}); // It was given up while waiting.
	return () => stop.abort();
}

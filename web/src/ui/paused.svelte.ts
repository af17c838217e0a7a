/** Passes on what is typed once typing pauses, for as long as the calling component lives. */
export function whenPaused<T>(typed: () => T, take: (value: T) => void, pause = 150) {
	$effect(() => {
		const value = typed();
		const timer = setTimeout(() => take(value), pause);
		return () => clearTimeout(timer);
	});
}

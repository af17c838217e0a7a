const pause = 150;

/** Passes on what is typed once typing pauses, for as long as the calling component lives. */
export function whenPaused(typed: () => string, take: (text: string) => void) {
	$effect(() => {
		const text = typed();
		const timer = setTimeout(() => take(text), pause);
		return () => clearTimeout(timer);
	});
}

const mac = /Mac|iPhone|iPad/.test(navigator.platform);

/** Whether an event is a shortcut such as "mod+shift+o". A plain character is not, where it would be typed. */
export function presses(event: KeyboardEvent, keys: string) {
	const parts = keys.split('+');
	const key = parts.at(-1) ?? '';
	const [mod, other] = mac ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey];
	if (other || mod !== parts.includes('mod') || event.altKey !== parts.includes('alt')) return false;
	const typing = (event.target as Element).closest('input:not([type=checkbox]), textarea, select, [role=menu]');
	if (typing && !mod && key.length === 1) return false;
	// Whether a sign needs Shift depends on the keyboard, and some keyboards have no Latin letters.
	if (/^\W$/.test(key)) return event.key === key;
	const pressed = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^Key/, '');
	return pressed.toLowerCase() === key && event.shiftKey === parts.includes('shift');
}

const names: Record<string, string> = {
	...(mac ? { mod: '⌘', shift: '⇧', alt: '⌥' } : { mod: 'Ctrl' }),
	escape: 'Esc',
	backspace: '⌫',
	arrowup: '↑',
	arrowdown: '↓',
};

/** The keys of a shortcut, as the keyboard shows them. */
export const caps = (keys: string) =>
	keys.split('+').map((key) => names[key] ?? key.charAt(0).toUpperCase() + key.slice(1));

import katex from 'katex';
import 'katex/dist/katex.css';

/** Draws TeX into an element, and reports whether it could. No command that links or loads is trusted. */
export function typeset(tex: string, element: HTMLElement, displayMode: boolean): boolean {
	try {
		katex.render(tex, element, { displayMode, strict: 'ignore', trust: false, maxSize: 20 });
		return true;
	} catch {
		return false;
	}
}

export type Language = 'en' | 'zh';

let current = $state<Language>('en');

export const language = () => current;

/** The tag for Intl: the browser's own, for its dates and numbers, if it is of the page's language. */
export const locale = () => (navigator.language.startsWith(current) ? navigator.language : current);

export const browserLanguage = (): Language => (navigator.language.startsWith('zh') ? 'zh' : 'en');

export function speak(language: Language) {
	current = language;
	document.documentElement.lang = language === 'zh' ? 'zh-Hans' : 'en';
}

/**
 * Puts a text, which must be a literal, into the page's language, and fills its {blanks}. The build appends the
 * Chinese to each literal, after a NUL, so that a part of the app brings its own translations and no others.
 */
export function t(text: string, blanks: Record<string, string | number> = {}): string {
	const [english = '', chinese = english] = text.split('\0');
	return (current === 'zh' ? chinese : english).replace(/\{(\w+)\}/g, (blank, name) => String(blanks[name] ?? blank));
}

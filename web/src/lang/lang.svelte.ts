export type Language = 'en' | 'zh';

let current = $state.raw({ language: 'en' as Language, texts: {} as Record<string, string> });
let wanted: Language;

export const language = () => current.language;

/** The tag for Intl: the browser's own, for its dates and numbers, if it is of the page's language. */
export const locale = () => (navigator.language.startsWith(language()) ? navigator.language : language());

export const browserLanguage = (): Language => (navigator.language.startsWith('zh') ? 'zh' : 'en');

export async function speak(language: Language) {
	wanted = language;
	const texts = language === 'zh' ? (await import('./zh')).default : {};
	if (wanted !== language) return;
	current = { language, texts };
	document.documentElement.lang = language === 'zh' ? 'zh-Hans' : 'en';
}

/** Puts a text, which must be a literal, into the page's language, and fills its {blanks}. */
export function t(english: string, blanks: Record<string, string | number> = {}): string {
	return (current.texts[english] ?? english).replace(/\{(\w+)\}/g, (blank, name) => String(blanks[name] ?? blank));
}

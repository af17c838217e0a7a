import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const words = '[value=/[A-Za-z]{2}/]:not([value=/^\\s*Keel\\s*$/])';
const shown = '[key.name=/^(aria-label|alt|title|label|help|placeholder)$/]';

export default defineConfig(
	{ ignores: ['dist', 'test-results', 'src/api/schema.d.ts'] },
	js.configs.recommended,
	ts.configs.strict,
	svelte.configs.recommended,
	{ languageOptions: { globals: { ...globals.browser, ...globals.node } } },
	{ files: ['**/*.tsx'], languageOptions: { parserOptions: { jsxPragma: 'h' } } },
	{
		files: ['**/*.svelte', '**/*.svelte.ts'],
		languageOptions: { parserOptions: { parser: ts.parser } },
		rules: {
			'no-undef': 'off', // The type checker knows better.
			'no-restricted-syntax': [
				'error',
				{
					selector: `:not(SvelteStyleElement, SvelteElement[name.name=/^(code|kbd|pre)$/]) > SvelteText${words}, SvelteAttribute${shown} > SvelteLiteral${words}`,
					message: 'Text that people read goes through t().',
				},
			],
		},
	},
);

import type { Api } from '../../api/client';

export type Protocol = NonNullable<Api<'Connection'>['api']>;

export const protocols: { value: Protocol; label: string }[] = [
	{ value: 'openai', label: 'OpenAI Chat Completions' },
	{ value: 'openai-responses', label: 'OpenAI Responses' },
	{ value: 'anthropic', label: 'Anthropic Messages' },
	{ value: 'gemini', label: 'Gemini' },
];

import { Lexer, type MarkedToken, type Token } from 'marked';
import { request } from '../api/client';
import { t } from '../lang/lang.svelte';

/** Short, so that the first is heard soon, and little is paid for that nobody hears. */
const longestPiece = 600;

/** What a person would read out: no markup, address or block of code. */
function wordsOf(tokens: Token[]): string {
	const words = (token: MarkedToken): string => {
		if (token.type === 'code' || token.type === 'html' || token.type === 'def') return '';
		if (token.type === 'list') return token.items.map((item) => `${wordsOf(item.tokens)}\n`).join('');
		if (token.type === 'table') {
			return [token.header, ...token.rows]
				.map((row) => `${row.map((cell) => wordsOf(cell.tokens)).join(', ')}\n`)
				.join('');
		}
		const inner = 'tokens' in token && token.tokens ? wordsOf(token.tokens) : 'text' in token ? token.text : '\n';
		return token.type === 'paragraph' || token.type === 'heading' ? `${inner}\n` : inner;
	};
	return (tokens as MarkedToken[]).map(words).join('');
}

/** Whole sentences, but for one that is too long itself. */
function piecesOf(text: string) {
	const pieces = [''];
	for (const { segment } of new Intl.Segmenter(undefined, { granularity: 'sentence' }).segment(text)) {
		for (const part of segment.match(new RegExp(`.{1,${longestPiece}}`, 'gsu')) ?? []) {
			const last = pieces.length - 1;
			if (`${pieces[last]}${part}`.length > longestPiece) pieces.push(part);
			else pieces[last] += part;
		}
	}
	return pieces.map((piece) => piece.trim()).filter(Boolean);
}

async function record(text: string, signal: AbortSignal) {
	const headers = { 'Content-Type': 'application/json' };
	return (
		await request('/api/media/speech', { method: 'POST', body: JSON.stringify({ text }), headers, signal })
	).blob();
}

async function play(audio: HTMLAudioElement, recording: Blob) {
	audio.src = URL.createObjectURL(recording);
	await new Promise((resolve, reject) => {
		audio.onpause = resolve; // Its end is one too.
		audio.onerror = () => reject(new Error(t('This browser cannot play the recording.')));
		audio.play().catch(reject);
	}).finally(() => URL.revokeObjectURL(audio.src));
}

/** Reads an answer aloud, making each piece while the one before plays. */
export async function speak(markdown: string, signal: AbortSignal) {
	const [first, ...rest] = piecesOf(wordsOf(new Lexer().lex(markdown)));
	if (!first) throw new Error(t('This answer has no words to read.'));
	const audio = new Audio();
	signal.onabort = () => audio.pause();
	try {
		let recording = await record(first, signal);
		for (const piece of rest) {
			[recording] = await Promise.all([record(piece, signal), play(audio, recording)]);
			if (!audio.ended) return; // It was stopped, here or by a media key.
		}
		await play(audio, recording);
	} catch (error) {
		audio.pause();
		if (!signal.aborted) throw error;
	}
}

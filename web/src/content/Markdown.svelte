<!-- @component Markdown that anybody may have written. It is drawn from tokens, so none of it is ever read as HTML. -->
<script lang="ts">
	import { setReader } from './context';
	import { growingLexer } from './lexer';
	import Tokens from './Tokens.svelte';
	import './prose.css';

	interface Props {
		text: string;
		streaming?: boolean;
		/** Joins the lines of a paragraph, as a file's are meant to be. In a message each one counts. */
		reflow?: boolean;
		onfile?: (path: string) => void;
		fileUrl?: (path: string) => string;
	}

	let { text, streaming = false, reflow, onfile, fileUrl }: Props = $props();

	const lex = growingLexer();
	const source = $derived(text);
	const growing = $derived(streaming);
	const tokens = $derived(lex(source, growing));

	setReader({
		get streaming() {
			return growing;
		},
		get onfile() {
			return onfile;
		},
		get fileUrl() {
			return fileUrl;
		},
	});
</script>

<div class={['markdown', { reflow }]}><Tokens {tokens} /></div>

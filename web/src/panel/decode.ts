/** Text that is not Unicode does not say which legacy encoding it has, so the reader chooses. */
export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'legacy';

/** Returns none for bytes that are not text. */
export function encodingOf(bytes: Uint8Array): Encoding | undefined {
	if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
	if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
	if (bytes.subarray(0, 8192).includes(0)) return undefined;
	try {
		// As a stream, since the bytes may end in the middle of a character.
		new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
		return 'utf-8';
	} catch {
		return 'legacy';
	}
}

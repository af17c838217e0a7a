import { reason } from '../lang/format';
import { t } from '../lang/lang.svelte';

export async function listen() {
	if (!navigator.mediaDevices) throw new Error(t('A browser gives its microphone only to https, or to localhost.'));
	return navigator.mediaDevices.getUserMedia({ audio: true }).catch((error: unknown) => {
		throw new Error(t('The microphone cannot be used: {reason}', { reason: reason(error) }));
	});
}

export const release = (stream: MediaStream) => stream.getTracks().forEach((track) => track.stop());

export const recorderOf = (stream: MediaStream) => new MediaRecorder(stream, { audioBitsPerSecond: 48_000 });

export const extensionOf = (audio: Blob) => /mp4|ogg/.exec(audio.type)?.[0] ?? 'webm';

/** 12:05 */
export const clock = (seconds: number) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;

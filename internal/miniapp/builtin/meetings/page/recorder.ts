// Keel holds the microphone and delivers the segments. This only says which meeting they are for.
import { onRecording, record, request, stopRecording } from 'keel/page';

export const recorder: { meeting?: number; since?: number; waiting: number } = { waiting: 0 };

export function watchRecorder(changed: () => unknown) {
	onRecording(({ to, since, waiting }) => {
		Object.assign(recorder, { meeting: to && since ? Number(to.split('/')[2]) : undefined, since, waiting });
		return changed();
	});
}

export const resume = (id: number) => record({ to: `/meetings/${id}/takes/${Date.now()}` });

export async function start() {
	const { id } = await request<{ id: number }>('POST /meetings');
	try {
		await resume(id);
	} catch (error) {
		await request(`DELETE /meetings/${id}`);
		throw error;
	}
}

export async function finish(id: number) {
	// With no recording, this still waits for the segments that a closed page left behind.
	if ((recorder.meeting ?? id) === id) await stopRecording();
	await request(`POST /meetings/${id}/finish`);
}

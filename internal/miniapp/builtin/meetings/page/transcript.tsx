import { download, h, request, t } from 'keel/page';
import type { Meeting, Segment } from '../types';
import * as words from './words';

/** Has a line for each segment that is not silent. */
export function transcript({ segments, error, status, removed_at }: Meeting) {
	const stuck = !!error || !!removed_at || status === 'done';
	return segments
		.filter(({ text }) => text !== '')
		.map((segment) => (
			<li>
				<time class="soft">{words.time(segment.at)}</time>
				{segment.text ? (
					<span>{segment.text}</span>
				) : stuck ? (
					gap(segment)
				) : (
					<span class="soft">{t('Transcribing…', '转写中…')}</span>
				)}
			</li>
		));
}

function gap({ id }: Segment) {
	async function save() {
		const audio = await request<Blob>(`GET /segments/${id}`);
		const extension = /\/(?:x-)?(\w+)/.exec(audio.type)?.[1]?.replace('mpeg', 'mp3') ?? 'audio';
		await download(new File([audio], `segment-${id}.${extension}`, { type: audio.type }));
	}

	return (
		<span class="soft">
			{t('Not transcribed.', '未转写。')}{' '}
			<button id={`segment-${id}`} class="link" onclick={save}>
				{t('Download the audio', '下载音频')}
			</button>
		</span>
	);
}

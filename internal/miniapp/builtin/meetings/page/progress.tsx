// The notices that say where a meeting stands, each with what can be done about it.
import { h, request, stopRecording, t } from 'keel/page';
import type { Meeting } from '../types';
import { finish, recorder, resume } from './recorder';
import * as words from './words';

export function progress(meeting: Meeting, erase: () => unknown) {
	if (meeting.removed_at) return [removed(meeting, erase)];
	const { id, status, finished, error, segments } = meeting;
	const gaps = segments.filter(({ text }) => text === null).length;
	return [
		recorder.meeting === id ? recording(id) : !finished && paused(id),
		(!!error || (status === 'done' && gaps > 0)) && failure(meeting, gaps),
		(status === 'transcribing' || status === 'writing') && (
			<p class="card soft" role="status">
				{words.status(status)}… {t('You can close this page.', '可以先关闭此页面。')}
			</p>
		),
	];
}

setInterval(
	() => document.querySelector('[role=timer]')?.replaceChildren(words.elapsed(recorder.since ?? Date.now())),
	1000,
);

function recording(id: number) {
	const { since = Date.now(), waiting } = recorder;
	return (
		<div class="card row">
			<span class="grow live">
				{words.status('recording')} <span role="timer">{words.elapsed(since)}</span>
				{waiting > 1 && <small class="soft">{t(` · ${waiting} parts to upload`, ` · ${waiting} 段待上传`)}</small>}
			</span>
			<button id="toggle" onclick={() => stopRecording()}>
				{t('Pause', '暂停')}
			</button>
			{finisher(id)}
		</div>
	);
}

function paused(id: number) {
	return (
		<div class="card row">
			<span class="grow">{words.status('unfinished')}</span>
			<button id="toggle" disabled={!!recorder.meeting} onclick={() => resume(id)}>
				{t('Resume', '继续录音')}
			</button>
			{finisher(id)}
		</div>
	);
}

const finisher = (id: number) => (
	<button id="finish" class="primary" onclick={() => finish(id)}>
		{t('Finish', '结束')}
	</button>
);

function failure({ id, error, due_at, finished, segments }: Meeting, gaps: number) {
	const skippable = error && finished && gaps > 0 && segments.some(({ text }) => text);
	return (
		<div role="alert">
			<strong>
				{gaps
					? t('Some audio is not transcribed. It is kept.', '有音频尚未转写，已妥善保留。')
					: t('The minutes are not written.', '纪要还没有写成。')}
			</strong>
			{error && <p class="cause">{error}</p>}
			<div class="row">
				<button id="retry" onclick={() => request(`POST /meetings/${id}/retry`)}>
					{t('Try again', '重试')}
				</button>
				{!!skippable && (
					<button onclick={() => request(`POST /meetings/${id}/retry?skip=true`)}>
						{t('Write minutes without it', '跳过并写纪要')}
					</button>
				)}
				{!!(error && due_at) && <span class="soft">{t('It will also be tried by itself.', '稍后也会自动重试。')}</span>}
			</div>
		</div>
	);
}

function removed({ id }: Meeting, erase: () => unknown) {
	return (
		<p class="card row" role="status">
			<span class="grow">{t('This meeting is deleted.', '这场会议已删除。')}</span>
			<button class="quiet danger" onclick={erase}>
				{t('Delete for good', '彻底删除')}
			</button>
			<button onclick={() => request(`PATCH /meetings/${id}`, { removed: false })}>{t('Restore', '恢复')}</button>
		</p>
	);
}

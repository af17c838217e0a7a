import { download, draft, h, redraw, request, t } from 'keel/page';
import type { Meeting } from '../types';
import { markdown } from './markdown';
import { progress } from './progress';
import { recorder } from './recorder';
import { transcript } from './transcript';
import * as words from './words';

/** The view of one meeting. */
export function view(id: number, close: () => unknown) {
	let meeting: Meeting;
	let [asked, renaming, closed] = [0, false, false];
	const title = (
		<input id="title" maxlength="200" autocomplete="off" oninput={() => (renaming = true)} onchange={rename} />
	) as HTMLInputElement;
	const [bar, notices, minutes, lines] = [
		<div class="row bar" />,
		<div class="notices" />,
		<section class="minutes" />,
		<ol class="transcript" />,
	];
	const date = <p class="soft date" />;

	async function rename() {
		const sent = title.value;
		await request(`PATCH /meetings/${id}`, { title: sent });
		renaming = title.value !== sent;
	}

	async function erase() {
		closed = true;
		await request(`DELETE /meetings/${id}`).finally(close);
	}

	function save() {
		const name = words.name(meeting).replace(/[\\/:*?"<>|]/g, ' ');
		return download(new File([words.everything(meeting)], `${name}.md`, { type: 'text/markdown' }));
	}

	async function refresh() {
		if (closed) return;
		const mine = ++asked;
		const answer = await request<Meeting>(`GET /meetings/${id}`);
		if (mine !== asked) return;
		meeting = answer;
		if (!renaming && title.value !== meeting.title) title.value = meeting.title;
		[title.ariaLabel, title.placeholder] = [t('Title', '标题'), words.name({ ...meeting, title: '' })];
		date.textContent = words.date(meeting.started_at);
		const [said, live] = [transcript(meeting), recorder.meeting === id];
		redraw(
			bar,
			tool('back', t('All meetings', '全部会议'), close),
			<span class="grow" />,
			!!meeting.minutes &&
				tool('draft', t('Put the minutes into the message', '把纪要放入输入框'), () =>
					draft({ text: words.minutes(meeting) }),
				),
			said.length > 0 && tool('download', t('Download as Markdown', '下载为 Markdown'), save),
			!live &&
				!meeting.removed_at &&
				tool('trash', t('Delete', '删除'), () => request(`PATCH /meetings/${id}`, { removed: true })),
		);
		redraw(notices, ...progress(meeting, erase));
		redraw(
			minutes,
			!!meeting.minutes && <h2>{t('Minutes', '纪要')}</h2>,
			...markdown(meeting.minutes),
			said.length > 0 ? <h2>{t('Transcript', '转写')}</h2> : <p class="empty">{silence(live)}</p>,
		);
		redraw(lines, ...said);
	}

	return { element: h('main', null, bar, title, date, notices, minutes, lines), refresh };
}

const silence = (live: boolean) =>
	live
		? t('The words appear here about every half minute.', '转写大约每半分钟更新一次。')
		: t('Nothing was heard.', '没有听到任何内容。');

const tool = (icon: string, label: string, onclick: () => unknown) => (
	<button id={icon} class={`quiet icon ${icon}`} title={label} aria-label={label} onclick={onclick} />
);

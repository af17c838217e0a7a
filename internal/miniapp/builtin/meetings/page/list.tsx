import { h, redraw, request, t } from 'keel/page';
import type { Listing, Summary } from '../types';
import { recorder, start } from './recorder';
import { upload } from './upload';
import * as words from './words';

const step = 50;

/** The view of all meetings. */
export function list(open: (id: number) => unknown) {
	let [limit, removed, asked] = [step, false, 0];
	const search = (
		<input type="search" class="grow" maxlength="200" oninput={() => ((limit = step), refresh())} />
	) as HTMLInputElement;
	const record = (<button id="record" class="primary icon microphone" onclick={begin} />) as HTMLButtonElement;
	const picker = (<input type="file" accept="audio/*" hidden onchange={take} />) as HTMLInputElement;
	const pick = <button class="icon upload" onclick={() => picker.click()} />;
	const entries = <ul class="meetings" />;
	const foot = <footer />;

	async function begin() {
		record.disabled = true;
		await start().finally(() => (record.disabled = false));
	}

	async function take() {
		const [file] = picker.files ?? [];
		picker.value = '';
		if (file) await open(await upload(file));
	}

	async function refresh() {
		search.placeholder = search.ariaLabel = removed
			? t('Search deleted meetings', '搜索已删除的会议')
			: t('Search meetings', '搜索会议');
		pick.title = pick.ariaLabel = t('Import a recording', '导入录音');
		record.textContent = t('Record', '开始录音');
		record.hidden = !!recorder.meeting;
		const mine = ++asked;
		const query = new URLSearchParams({
			containing: search.value.trim(),
			removed: String(removed),
			limit: String(limit),
		});
		const { meetings, total, anyRemoved } = await request<Listing & { anyRemoved: boolean }>(`GET /meetings?${query}`);
		if (mine !== asked) return;
		redraw(entries, ...meetings.map(entry));
		redraw(
			foot,
			!total && (
				<p class="empty" role="status">
					{nothing()}
				</p>
			),
			total > limit && (
				<button id="more" class="quiet" onclick={() => ((limit += step), refresh())}>
					{t(`Show more (${total - limit} left)`, `显示更多（还有 ${total - limit} 场）`)}
				</button>
			),
			(removed || anyRemoved) && (
				<button id="removed" class="quiet" onclick={() => (([removed, limit] = [!removed, step]), refresh())}>
					{removed ? t('Back to the meetings', '返回会议') : t('Recently deleted', '最近删除')}
				</button>
			),
		);
	}

	function nothing() {
		if (search.value.trim()) return t('No meeting has those words.', '没有包含这些词的会议。');
		if (removed) return t('Nothing was deleted lately.', '最近没有删除会议。');
		return [
			<strong>{t('No meetings yet', '还没有会议')}</strong>,
			t(
				'Record one to get its transcript as you go, and its minutes at the end.',
				'录下会议，边录边转写，结束后自动写好纪要。',
			),
		];
	}

	function entry(meeting: Summary) {
		const status = recorder.meeting === meeting.id ? 'recording' : meeting.status;
		return (
			<li>
				<button id={`meeting-${meeting.id}`} onclick={() => open(meeting.id)}>
					<span class="grow">
						<strong>{words.name(meeting)}</strong>
						<small class="soft">{words.date(meeting.started_at)}</small>
					</span>
					{status !== 'done' && !removed && <span class={`status ${status}`}>{words.status(status)}</span>}
				</button>
			</li>
		);
	}

	return { element: h('main', null, h('div', { class: 'row' }, search, picker, pick, record), entries, foot), refresh };
}

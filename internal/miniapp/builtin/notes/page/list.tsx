import { appearance, h, redraw, request, t } from 'keel/page';
import type { Listing } from '../types';

const step = 50;

type Shown = Listing & { anyRemoved: boolean };

/** The pane that lists and searches the notes. */
export function list(open: (id: number) => unknown, create: () => unknown) {
	let [limit, removed, asked] = [step, false, 0];
	let current: number | undefined;
	const search = (
		<input type="search" class="grow" maxlength="200" oninput={() => ((limit = step), refresh())} />
	) as HTMLInputElement;
	const add = <button id="new" class="primary" onclick={create} />;
	const entries = <ul />;
	const foot = <footer />;

	async function refresh() {
		search.placeholder = search.ariaLabel = removed
			? t('Search deleted notes', '搜索已删除的笔记')
			: t('Search notes', '搜索笔记');
		add.textContent = t('New note', '新建笔记');
		const mine = ++asked;
		const query = new URLSearchParams({ query: search.value, removed: String(removed), limit: String(limit) });
		const listing = await request<Shown>(`GET /notes?${query}`);
		if (mine === asked) draw(listing);
	}

	function draw({ notes, total, anyRemoved }: Shown) {
		redraw(entries, ...notes.map(entry));
		redraw(
			foot,
			!total && (
				<p class="empty" role="status">
					{nothing()}
				</p>
			),
			total > limit && (
				<button id="more" class="quiet" onclick={() => ((limit += step), refresh())}>
					{t(`Show more (${total - limit} left)`, `显示更多（还有 ${total - limit} 条）`)}
				</button>
			),
			(removed || anyRemoved) && (
				<button id="removed" class="quiet" onclick={() => (([removed, limit] = [!removed, step]), refresh())}>
					{removed ? t('Back to the notes', '返回笔记') : t('Recently deleted', '最近删除')}
				</button>
			),
		);
	}

	function nothing() {
		if (search.value.trim()) return t('No note has those words.', '没有包含这些词的笔记。');
		if (removed) return t('Nothing was deleted lately.', '最近没有删除笔记。');
		return [
			<strong>{t('No notes yet', '还没有笔记')}</strong>,
			t('Write one here, or save a message from any chat.', '在这里写一条，或把对话里的消息存下来。'),
		];
	}

	function entry({ id, title, excerpt, pinned, updated }: Listing['notes'][number]) {
		return (
			<li>
				<button id={`note-${id}`} aria-current={id === current} onclick={() => open(id)}>
					<span class="row">
						<strong class="grow">{title || t('Untitled', '无标题')}</strong>
						{pinned && <span class="icon pin soft" role="img" aria-label={t('Pinned', '已置顶')} />}
						<small class="soft">{when(new Date(updated))}</small>
					</span>
					{excerpt && <span class="soft excerpt">{excerpt}</span>}
				</button>
			</li>
		);
	}

	return {
		element: h('nav', null, h('div', { class: 'row' }, search, add), h('div', { class: 'entries' }, entries, foot)),
		show: (id?: number) => ((current = id), refresh()),
	};
}

function when(date: Date) {
	const [now, { language }] = [new Date(), appearance()];
	if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString(language, { timeStyle: 'short' });
	const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
	return date.toLocaleDateString(language, { year, month: 'short', day: 'numeric' });
}

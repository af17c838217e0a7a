import { call, download, draft, h, openSession, redraw, request, t } from 'keel/page';
import { heading, type Note } from '../types';
import { Draft } from './draft';

/** The pane of one note. */
export function editor(opened: Note, close: () => unknown) {
	const { id } = opened;
	const fields = new Draft(opened, draw);
	const bar = <div class="row bar" />;
	const notices = <div />;
	const element = h('article', null, bar, notices, fields.title, fields.text);

	function markdown() {
		const { title, text } = fields.content;
		return title.trim() ? `# ${title}\n\n${text}` : text;
	}

	function save() {
		const name =
			heading(fields.content)
				.replace(/[\\/:*?"<>|]/g, ' ')
				.slice(0, 80)
				.trim() || t('Note', '笔记');
		return download(new File([markdown()], `${name}.md`, { type: 'text/markdown' }));
	}

	async function erase() {
		await request(`DELETE /notes/${id}`);
		await close();
	}

	function draw() {
		const { pinned, removed_at, session } = fields.note;
		fields.title.placeholder = fields.title.ariaLabel = t('Title', '标题');
		fields.text.ariaLabel = t('Note', '笔记');
		fields.text.placeholder = t('Start writing…', '开始写点什么…');
		fields.title.readOnly = fields.text.readOnly = !!removed_at;
		redraw(
			bar,
			<Tool icon="back" label={t('All notes', '全部笔记')} onclick={close} />,
			<small class="soft grow">
				{fields.failure ? '' : fields.unsaved ? t('Saving…', '正在保存…') : t('Saved', '已保存')}
			</small>,
			!!session && (
				<button class="quiet source" onclick={() => openSession(session)}>
					{t('Open its chat', '打开来源对话')}
				</button>
			),
			!removed_at && (
				<Tool
					icon="pin"
					label={t('Pin', '置顶')}
					aria-pressed={!!pinned}
					onclick={() => call('update', { id, pinned: !pinned })}
				/>
			),
			<Tool icon="draft" label={t('Put into the message', '放入输入框')} onclick={() => draft({ text: markdown() })} />,
			<Tool icon="download" label={t('Download as Markdown', '下载为 Markdown')} onclick={save} />,
			!removed_at && <Tool icon="trash" label={t('Delete', '删除')} onclick={() => call('remove', { id })} />,
		);
		redraw(
			notices,
			!!fields.failure && (
				<p role="alert">{(fields.unsaved ? t('Not saved yet: ', '尚未保存：') : '') + fields.failure}</p>
			),
			!!removed_at && (
				<p class="card row" role="status">
					<span class="grow">{t('This note is deleted.', '这条笔记已删除。')}</span>
					<button class="quiet danger" onclick={erase}>
						{t('Delete for good', '彻底删除')}
					</button>
					<button onclick={() => call('remove', { id, undo: true })}>{t('Restore', '恢复')}</button>
				</p>
			),
		);
	}

	draw();
	return { id, element, fields };
}

function Tool({
	icon,
	label,
	...rest
}: {
	icon: string;
	label: string;
	onclick: () => unknown;
	'aria-pressed'?: boolean;
}) {
	return <button id={icon} class={`quiet icon ${icon}`} title={label} aria-label={label} {...rest} />;
}

import AppWindow from '@lucide/svelte/icons/app-window';
import Blocks from '@lucide/svelte/icons/blocks';
import BookOpen from '@lucide/svelte/icons/book-open';
import BookX from '@lucide/svelte/icons/book-x';
import Braces from '@lucide/svelte/icons/braces';
import GitMerge from '@lucide/svelte/icons/git-merge';
import EyeOff from '@lucide/svelte/icons/eye-off';
import FilePen from '@lucide/svelte/icons/file-pen';
import FileText from '@lucide/svelte/icons/file-text';
import Globe from '@lucide/svelte/icons/globe';
import Image from '@lucide/svelte/icons/image';
import Volume2 from '@lucide/svelte/icons/volume-2';
import ListChecks from '@lucide/svelte/icons/list-checks';
import MessageCircleQuestion from '@lucide/svelte/icons/message-circle-question-mark';
import Network from '@lucide/svelte/icons/network';
import Search from '@lucide/svelte/icons/search';
import Kanban from '@lucide/svelte/icons/square-kanban';
import Terminal from '@lucide/svelte/icons/terminal';
import Users from '@lucide/svelte/icons/users';
import Wrench from '@lucide/svelte/icons/wrench';
import { titleOf } from '../apps/apps.svelte';
import { t } from '../lang/lang.svelte';
import type { Icon } from '../ui/types';

/** How a call of a tool is introduced. One from outside Keel goes by its own name, after its server's or its app's. */
export function verbOf(tool: string): { label: string; icon: Icon } {
	const known = new Map([
		['read', { label: t('Read'), icon: FileText }],
		['write', { label: t('Write'), icon: FilePen }],
		['edit', { label: t('Edit'), icon: FilePen }],
		['grep', { label: t('Search'), icon: Search }],
		['glob', { label: t('Find files'), icon: Search }],
		['bash', { label: t('Run'), icon: Terminal }],
		['ask_user', { label: t('Ask you'), icon: MessageCircleQuestion }],
		['checklist', { label: t('Checklist'), icon: ListChecks }],
		['skill', { label: t('Use a skill'), icon: BookOpen }],
		['search_chats', { label: t('Search chats'), icon: Search }],
		['remember', { label: t('Remember'), icon: BookOpen }],
		['recall', { label: t('Look in memory'), icon: BookOpen }],
		['forget', { label: t('Forget'), icon: BookX }],
		['withhold', { label: t('Keep less'), icon: EyeOff }],
		['web_search', { label: t('Search the web'), icon: Search }],
		['web_fetch', { label: t('Read a page'), icon: Globe }],
		['browser_open', { label: t('Open in the browser'), icon: Globe }],
		['browser_act', { label: t('Use the page'), icon: Globe }],
		['browser_look', { label: t('Look at the page'), icon: Globe }],
		['browser_tabs', { label: t('Browser tabs'), icon: Globe }],
		['desktop_windows', { label: t('List the windows'), icon: AppWindow }],
		['desktop_look', { label: t('Look at a window'), icon: AppWindow }],
		['desktop_act', { label: t('Use a window'), icon: AppWindow }],
		['desktop_input', { label: t('Use the mouse or keyboard'), icon: AppWindow }],
		['codemode', { label: t('Run a script'), icon: Braces }],
		['override_rule', { label: t('Ask to lift a rule'), icon: MessageCircleQuestion }],
		['merge_worktree', { label: t('Merge'), icon: GitMerge }],
		['show_worktree', { label: t('Look at a worktree'), icon: GitMerge }],
		['generate_image', { label: t('Make an image'), icon: Image }],
		['speak', { label: t('Speak'), icon: Volume2 }],
		['transcribe', { label: t('Transcribe'), icon: Volume2 }],
		['subagent', { label: t('Delegate'), icon: Network }],
		['spawn_worker', { label: t('Add a worker'), icon: Users }],
		['message_worker', { label: t('Message a worker'), icon: Users }],
		['stop_worker', { label: t('Stop a worker'), icon: Users }],
		['list_workers', { label: t('List the workers'), icon: Users }],
		['read_worker_session', { label: t('Look in on a worker'), icon: Users }],
		['assign_worker', { label: t('Assign a worker'), icon: Users }],
		['create_card', { label: t('Add a card'), icon: Kanban }],
		['list_cards', { label: t('List the cards'), icon: Kanban }],
		['read_card', { label: t('Read a card'), icon: Kanban }],
		['update_card', { label: t('Change a card'), icon: Kanban }],
		['close_card', { label: t('Close a card'), icon: Kanban }],
		['link_card', { label: t('Change a card’s links'), icon: Kanban }],
		['set_up_handbooks', { label: t('Handbooks'), icon: BookOpen }],
		['load_tools', { label: t('Load tools'), icon: Wrench }],
		['app', { label: t('Work on an app'), icon: Blocks }],
	]);
	const [, app, name] = /^app__([^_]+)__(.+)/.exec(tool) ?? [];
	if (app) return { label: `${titleOf(app)} · ${name}`, icon: Blocks };
	return known.get(tool) ?? { label: tool.replace(/^mcp__/, '').replace('__', ' · '), icon: Wrench };
}

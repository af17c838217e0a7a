import BookOpen from '@lucide/svelte/icons/book-open';
import BookX from '@lucide/svelte/icons/book-x';
import EyeOff from '@lucide/svelte/icons/eye-off';
import FilePen from '@lucide/svelte/icons/file-pen';
import FileText from '@lucide/svelte/icons/file-text';
import ListChecks from '@lucide/svelte/icons/list-checks';
import MessageCircleQuestion from '@lucide/svelte/icons/message-circle-question-mark';
import Network from '@lucide/svelte/icons/network';
import Search from '@lucide/svelte/icons/search';
import Terminal from '@lucide/svelte/icons/terminal';
import Wrench from '@lucide/svelte/icons/wrench';
import { t } from '../lang/lang.svelte';
import type { Icon } from '../ui/types';

/** How a call of a tool is introduced. One from outside Keel goes by its own name, after its server's. */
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
		['subagent', { label: t('Delegate'), icon: Network }],
		['load_tools', { label: t('Load tools'), icon: Wrench }],
	]);
	return known.get(tool) ?? { label: tool.replace(/^(mcp|app)__/, '').replace('__', ' · '), icon: Wrench };
}

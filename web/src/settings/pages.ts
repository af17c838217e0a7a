import AppWindow from '@lucide/svelte/icons/app-window';
import Archive from '@lucide/svelte/icons/archive';
import BookOpen from '@lucide/svelte/icons/book-open';
import Bot from '@lucide/svelte/icons/bot';
import Braces from '@lucide/svelte/icons/braces';
import ChartColumn from '@lucide/svelte/icons/chart-column';
import Cpu from '@lucide/svelte/icons/cpu';
import Folder from '@lucide/svelte/icons/folder';
import Gauge from '@lucide/svelte/icons/gauge';
import Globe from '@lucide/svelte/icons/globe';
import Image from '@lucide/svelte/icons/image';
import KeyRound from '@lucide/svelte/icons/key-round';
import Logs from '@lucide/svelte/icons/logs';
import MessagesSquare from '@lucide/svelte/icons/messages-square';
import PackageOpen from '@lucide/svelte/icons/package-open';
import Plug from '@lucide/svelte/icons/plug';
import ScrollText from '@lucide/svelte/icons/scroll-text';
import Shield from '@lucide/svelte/icons/shield';
import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
import Sparkles from '@lucide/svelte/icons/sparkles';
import Stethoscope from '@lucide/svelte/icons/stethoscope';
import type { Component } from 'svelte';
import { t } from '../lang/lang.svelte';
import type { Icon } from '../ui/types';

export interface SettingsPage {
	/** It is at /settings/NAME. */
	name: string;
	title: string;
	icon: Icon;
	load: () => Promise<{ default: Component }>;
}

export const settingsPages = (): SettingsPage[] => [
	{ name: 'general', title: t('General'), icon: SlidersHorizontal, load: () => import('./general/General.svelte') },
	{ name: 'models', title: t('Models'), icon: Cpu, load: () => import('./models/Models.svelte') },
	{ name: 'media', title: t('Images and voice'), icon: Image, load: () => import('./media/Media.svelte') },
	{ name: 'limits', title: t('Limits'), icon: Gauge, load: () => import('./Limits.svelte') },
	{ name: 'agents', title: t('Agents'), icon: Bot, load: () => import('./agents/Agents.svelte') },
	{ name: 'memory', title: t('Memory and search'), icon: BookOpen, load: () => import('./Memory.svelte') },
	{ name: 'channels', title: t('Channels'), icon: MessagesSquare, load: () => import('./channels/Channels.svelte') },
	{ name: 'primer', title: t('Primer'), icon: ScrollText, load: () => import('./primer/Primer.svelte') },
	{ name: 'skills', title: t('Skills'), icon: Sparkles, load: () => import('./skills/Skills.svelte') },
	{ name: 'mcp', title: t('MCP servers'), icon: Plug, load: () => import('./mcp/Servers.svelte') },
	{ name: 'web', title: t('Web and browser'), icon: Globe, load: () => import('./web/Web.svelte') },
	{ name: 'desktop-tools', title: t('Desktop tools'), icon: AppWindow, load: () => import('./DesktopTools.svelte') },
	{ name: 'lsp', title: t('Language servers'), icon: Braces, load: () => import('./LanguageServers.svelte') },
	{
		name: 'permissions',
		title: t('Permissions'),
		icon: Shield,
		load: () => import('./permissions/Permissions.svelte'),
	},
	{ name: 'secrets', title: t('Secrets'), icon: KeyRound, load: () => import('./Secrets.svelte') },
	{ name: 'projects', title: t('Projects'), icon: Folder, load: () => import('./Projects.svelte') },
	{ name: 'backup', title: t('Backup'), icon: Archive, load: () => import('./Backup.svelte') },
	{ name: 'move-in', title: t('Move in'), icon: PackageOpen, load: () => import('./MoveIn.svelte') },
	{ name: 'usage', title: t('Usage'), icon: ChartColumn, load: () => import('../usage/Usage.svelte') },
	{ name: 'logs', title: t('Logs'), icon: Logs, load: () => import('../logs/Logs.svelte') },
	{ name: 'doctor', title: t('Doctor'), icon: Stethoscope, load: () => import('../doctor/Doctor.svelte') },
];

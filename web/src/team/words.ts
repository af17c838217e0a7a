import type { Api } from '../api/client';
import { t } from '../lang/lang.svelte';
import type { Light } from './tree';

export type Card = Api<'ProjectCard'>;
export type Status = Card['status'];

export const columns = (): { value: Status; label: string }[] => [
	{ value: 'active', label: t('Active') },
	{ value: 'done', label: t('Done') },
	{ value: 'archived', label: t('Archived') },
];

export const lightWords = (light: Light) =>
	({ needs_you: t('Needs you'), running: t('Running'), unread: t('Unread'), idle: t('Idle') })[light];

/** What is wrong with a project's directory, if anything. */
export const troubleOf = ({ state }: Api<'Project'>) =>
	({ fine: undefined, missing: t('Folder missing'), not_answering: t('Not answering') })[state];

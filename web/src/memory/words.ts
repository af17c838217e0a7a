import type { Api } from '../api/client';
import { agentNamed, agents } from '../api/shared';
import { t } from '../lang/lang.svelte';
import { nameOf } from '../sidebar/agents';

export type Memory = Api<'Memory'>;
export type Kind = NonNullable<Memory['kind']>;
type Projects = Api<'Project'>[] | undefined;

/** What a dialog is open for. */
export type Task = { to: 'add' } | { to: 'edit' | 'replace' | 'delete'; memory: Memory };

export const memoryPath = (id: string) => `/memory/${id}`;
export const reviewPath = '/memory?state=candidate';

export const states = (): Record<Memory['state'], string> => ({
	kept: t('In use'),
	candidate: t('To review'),
	superseded: t('Superseded'),
	expired: t('Expired'),
});

export const kinds = (): Record<Kind, string> => ({
	preference: t('Preference'),
	fact: t('Fact'),
	event: t('Event'),
	workflow: t('Way of working'),
});

export const authors = (): Record<Memory['source']['author'], string> => ({
	user: t('Written by you'),
	agent: t('Saved by the agent'),
	reflection: t('Proposed by reflection'),
	import: t('Imported'),
});

export function scopeWords(scope = 'owner', projects: Projects) {
	const [kind, id = ''] = scope.split(/:(.*)/);
	if (kind === 'agent') return t('Agent: {name}', { name: nameOf(agentNamed(id) ?? { id }) });
	if (kind !== 'project') return t('Every chat');
	const project = projects?.find((each) => each.id === id);
	if (project) return t('Project: {name}', { name: project.name });
	return projects ? t('A project that was removed') : '';
}

/** Every scope that there is, with its words. */
export const scopes = (projects: Projects) =>
	[
		'owner',
		...(projects ?? []).map(({ id }) => `project:${id}`),
		...(agents.value ?? []).map(({ id }) => `agent:${id}`),
	].map((scope): [string, string] => [scope, scopeWords(scope, projects)]);

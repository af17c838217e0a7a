import { all, api, type Api } from '../api/client';
import { shared } from '../api/query.svelte';

export type Branch = Api<'ProjectBranch'>;
export type Teammate = Api<'Teammate'>;
export type Light = Teammate['light'];

/** Every project with its leader and its workers. Wherever a light shows, it comes from here. */
export const tree = shared(
	() => all((query) => api.GET('/api/teams', { params: { query } })),
	'sessions',
	'settings',
	'teams',
);

export const branchOf = (project?: string) => tree.value?.find((branch) => branch.project.id === project);

export const inTeam = ({ post }: Api<'Session'>) => post === 'leader' || post === 'worker';

/** The present leader, for a session that led before it. */
export function successorOf({ id, post, project_id }: Api<'Session'>) {
	const leader = post === 'leader' ? branchOf(project_id)?.leader : undefined;
	return leader?.session_id === id ? undefined : leader;
}

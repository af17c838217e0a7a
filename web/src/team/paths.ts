export type Tab = 'team' | 'worktrees' | 'handbooks' | 'details';

/** Without a tab, it is the project's board. */
export const projectPath = (project: string, tab?: Tab) => `/projects/${project}${tab ? `/${tab}` : ''}`;

export const cardPath = (number: number | string) => `/cards/${number}`;

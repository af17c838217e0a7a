import type { Api } from '../api/client';
import { defaultAgent } from '../api/shared';

export const nameOf = ({ id, name }: Pick<Api<'Profile'>, 'id' | 'name'>) =>
	name || (id === defaultAgent ? 'Keel' : id);

export const newChatPath = (agent: string) => (agent === defaultAgent ? '/' : `/?${new URLSearchParams({ agent })}`);

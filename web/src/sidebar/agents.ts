import type { Api } from '../api/client';
import { defaultAgent } from '../api/shared';

export const nameOf = ({ id, name }: Api<'Profile'>) => name || (id === defaultAgent ? 'Keel' : id);

export const newChatPath = (agent: string) => (agent === defaultAgent ? '/' : `/?${new URLSearchParams({ agent })}`);

import type { Api } from '../api/client';
import type { MenuItem } from '../ui/types';

export const sessionMenu: (session: Api<'Session'>) => MenuItem[] = () => [];

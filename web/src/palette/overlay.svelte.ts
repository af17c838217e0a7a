export const overlay = $state<{ open?: 'palette' | 'shortcuts' }>({});

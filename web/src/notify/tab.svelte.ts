export const tab = $state({ name: '' });

/** Names the browser's tab for as long as the calling component lives. */
export function nameTab(name: () => string | undefined) {
	$effect(() => {
		tab.name = name() ?? '';
		return () => (tab.name = '');
	});
}

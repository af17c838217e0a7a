export const tab = $state({
	name: '',
	/** How many approvals and questions wait in other chats than the one on show. */ elsewhere: 0,
});

/** Names the browser's tab for as long as the calling component lives. */
export function nameTab(name: () => string | undefined) {
	$effect(() => {
		tab.name = name() ?? '';
		return () => (tab.name = '');
	});
}

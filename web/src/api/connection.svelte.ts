export const connection = $state({
	status: 'connecting' as 'connecting' | 'online' | 'offline' | 'signed-out',
	/** Counts the returns from being offline, after each of which everything is fetched again. */
	returns: 0,
});

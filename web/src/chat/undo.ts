import { api, body, byId } from '../api/client';
import { t } from '../lang/lang.svelte';
import { confirm } from '../ui/confirm.svelte';
import { toast } from '../ui/toast.svelte';

/** Asks, and then puts back all of a run's files that can be. */
export async function undoRun(run: string) {
	const text = t('The files go back to how they were before this turn. One that has changed since is left alone.');
	if (!(await confirm({ title: t('Undo these changes?'), text, action: t('Undo the changes') }))) return;
	const { kept = [], more_kept = 0 } = await body(
		api.POST('/api/runs/{id}/undo', { ...byId(run), body: { partly: true } }),
	);
	if (kept.length === 0) return;
	const files = kept.length > 3 ? t('{count} files', { count: kept.length + more_kept }) : kept.join(', ');
	toast(t('Left alone: {files}. The Changes panel says why.', { files }), { bad: true });
}

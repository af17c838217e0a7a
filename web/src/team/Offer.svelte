<!-- @component The offer to have a project's handbooks written, for as long as it has none and has not declined. -->
<script lang="ts">
	import { untrack } from 'svelte';
	import { api, body, byId } from '../api/client';
	import { chatPath, go } from '../frame/route.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { handbooksOf } from './queries';

	let { project }: { project: string } = $props();

	const handbooks = handbooksOf(untrack(() => project));

	async function accept() {
		const { session_id } = await body(api.POST('/api/projects/{id}/handbooks/setup', byId(project)));
		if (session_id) go(chatPath(session_id));
	}

	const decline = () => api.POST('/api/projects/{id}/handbooks/decline', byId(project)).then(handbooks.refresh);
</script>

{#if handbooks.value?.offer}
	<aside aria-label={t('Handbooks')}>
		<p>
			{t(
				'This project has no handbooks. The leader can look around, and write down how it leads and which roles its workers have.',
			)}
		</p>
		<div>
			<Button small kind="quiet" onclick={decline}>{t('No, and do not ask again')}</Button>
			<Button small onclick={accept}>{t('Write them')}</Button>
		</div>
	</aside>
{/if}

<style>
	aside,
	div {
		display: flex;
		flex-wrap: wrap;
		gap: 8px;
		align-items: center;
		justify-content: end;
	}

	aside {
		padding: 8px 8px 8px 14px;
		border: 1px solid var(--line);
		border-radius: var(--radius-large);
		font-size: var(--type-small);
	}

	p {
		flex: 1 1 18rem;
	}
</style>

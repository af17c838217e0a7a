<script lang="ts">
	import { api, body, type Api } from '../api/client';
	import { Query } from '../api/query.svelte';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Notice from '../ui/Notice.svelte';
	import Segmented from '../ui/Segmented.svelte';
	import Row from './fields/Row.svelte';
	import { Saving } from './fields/saving.svelte';
	import MoveReport from './MoveReport.svelte';
	import Page from './Page.svelte';
	import Section from './Section.svelte';

	type Program = Api<'Program'>['id'];

	const origins = new Query(() => body(api.GET('/api/move-in')), 'settings');
	const moving = new Saving();
	let chosen = $state<Program>();
	let typed = $state<Partial<Record<Program, string>>>({});
	/** The latest answer, which is shown only while the form still says what was asked. */
	let answer = $state<{ program: Program; dir: string; report?: Api<'MoveReport'> }>();

	async function move(program: Program, dir: string, dry_run: boolean) {
		let report;
		await moving.run(async () => {
			report = await body(api.POST('/api/move-in', { body: { program, dir: dir.trim(), dry_run } }));
		});
		answer = { program, dir, report };
	}
</script>

<Page
	title={t('Move in')}
	help={t('Bring your agents, memory, skills, schedules, providers and channels from another program.')}
>
	<Loaded query={origins}>
		{#snippet children({ programs, found })}
			{const program = $derived(chosen ?? programs.find(({ id }) => found.includes(id))?.id ?? 'openclaw')}
			{const dir = $derived(typed[program] ?? programs.find(({ id }) => id === program)?.dir ?? '')}
			{const current = $derived(answer?.program === program && answer.dir === dir ? answer : undefined)}
			<form
				onsubmit={(event) => {
					event.preventDefault();
					if (!moving.busy) void move(program, dir, true);
				}}
			>
				<Section>
					<Row label={t('Program')} help={t('Its folder is only read, and nothing that you have in Keel is replaced.')}>
						<Segmented
							label={t('Program')}
							options={programs.map(({ id, title }) => ({ value: id, label: title }))}
							bind:value={() => program, (id) => (chosen = id)}
						/>
					</Row>
					<Row
						stacked
						label={t('Data folder')}
						help={found.includes(program)
							? t('It was found in its usual place.')
							: t('It is not in its usual place. Type where it is, on the computer that runs Keel.')}
					>
						{#snippet children(control)}
							<input
								{...control}
								required
								autocomplete="off"
								autocapitalize="off"
								spellcheck="false"
								bind:value={() => dir, (text) => (typed[program] = text)}
							/>
							<Button type="submit" busy={moving.busy}>{t('Preview')}</Button>
						{/snippet}
					</Row>
				</Section>
			</form>
			{#if current?.report}
				<MoveReport report={current.report} onimport={() => move(program, dir, false)} />
			{:else if current}
				<Notice tone="bad">{moving.error}</Notice>
			{/if}
		{/snippet}
	</Loaded>
</Page>

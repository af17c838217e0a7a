<!-- @component Home, once there is something to tell. -->
<script lang="ts">
	import type { Api } from '../api/client';
	import { t } from '../lang/lang.svelte';
	import Lazy from '../ui/Lazy.svelte';
	import Loaded from '../ui/Loaded.svelte';
	import Finished from './Finished.svelte';
	import { total, type Home } from './home.svelte';
	import { whenSeen } from './looking.svelte';
	import Next from './Next.svelte';
	import Running from './Running.svelte';

	let { home }: { home: Home } = $props();

	/** Passing through on the way to a new chat takes fewer milliseconds than this. */
	const glance = 2000;

	const newsOf = ({ finished, needs }: Api<'Home'>) => [
		finished,
		needs.plans.items.map(({ changed_at }) => changed_at),
	];

	/** What needs the user may push what has finished out of sight. */
	let inSight = $state(false);

	function watchSight(part: Element) {
		const observer = new IntersectionObserver((entries) => (inSight = !!entries.at(-1)?.isIntersecting));
		observer.observe(part);
		return () => observer.disconnect();
	}

	whenSeen(
		() => (inSight ? home.query.value && newsOf(home.query.value) : undefined),
		async () => home.query.value && home.markSeen(home.query.value),
		glance,
	);
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section class="scroller" aria-label={t('Home')} tabindex="0">
	<div class="feed">
		<Loaded query={home.query}>
			{#snippet children(shown)}
				{#if total(shown.needs) > 0}<Lazy load={() => import('./Needs.svelte')} {home} needs={shown.needs} />{/if}
				<div {@attach watchSight}><Finished {home} {shown} /></div>
				{#if total(shown.running) > 0}<Running {home} running={shown.running} />{/if}
				{#if shown.next.count > 0}<Next next={shown.next} />{/if}
			{/snippet}
		</Loaded>
	</div>
</section>

<style>
	.scroller {
		position: relative;
		height: 100%;
		overflow: hidden auto;
		outline-offset: -2px;
	}

	.feed {
		display: grid;
		grid-template-columns: minmax(0, 1fr);
		gap: 24px;
		width: min(var(--column), 100% - 32px);
		margin: 0 auto;
		padding: 8px 0 24px;
	}
</style>

<!-- @component Says, above what is being written, that less of it will be kept than usual. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import { stricter, wordsFor, type Retention } from './levels';

	let { own, chat }: { own?: Retention; chat: Retention } = $props();

	const retention = $derived(stricter(own, chat));
	const { icon: Glyph, label, help } = $derived(wordsFor(retention));
</script>

<p role="note">
	<Glyph size={14} />
	<span>
		<strong>
			{retention === chat
				? t('This chat: {retention}', { retention: label })
				: t('Next message: {retention}', { retention: label })}
		</strong>
		{help}
	</span>
</p>

<style>
	p {
		display: flex;
		gap: 8px;
		padding: 7px 16px;
		border-radius: 17px 17px 0 0;
		font-size: var(--type-caption);
		line-height: 18px;
		color: var(--accent);
		background: var(--accent-soft);

		:global(svg) {
			margin-top: 2px;
		}
	}

	strong {
		margin-right: 4px;
	}
</style>

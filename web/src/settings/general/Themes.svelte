<script lang="ts">
	import { t } from '../../lang/lang.svelte';
	import { families, family } from '../../theme/theme.svelte';
</script>

<div role="radiogroup" aria-label={t('Theme')}>
	{#each families() as { value, label } (value)}
		<label>
			<input type="radio" name="theme" {value} bind:group={family.value} />
			<span class="swatch" data-theme={value}>
				<span class="side"></span><span class="line"></span><span class="dot"></span>
			</span>
			{label}
		</label>
	{/each}
</div>

<style>
	div {
		display: flex;
		gap: 12px;
	}

	label {
		position: relative;
		display: grid;
		gap: 4px;
		font-size: var(--type-caption);
		color: var(--ink-soft);
		text-align: center;

		&:has(:checked) {
			color: var(--ink);

			.swatch {
				outline: 2px solid var(--accent);
				outline-offset: -1px;
			}
		}
	}

	input {
		position: absolute;
		z-index: 1;
		width: 100%;
		height: 100%;
		border-radius: var(--radius);
		appearance: none;
		cursor: pointer;
	}

	.swatch {
		position: relative;
		width: 56px;
		height: 40px;
		overflow: hidden;
		border: 1px solid var(--line-strong);
		border-radius: var(--radius);
		background: var(--surface);

		span {
			position: absolute;
		}
	}

	.side {
		inset: 0 40px 0 0;
		background: var(--selected);
	}

	.line {
		inset: 10px 8px 25px 20px;
		border-radius: var(--radius-round);
		background: var(--line-strong);
	}

	.dot {
		inset: 20px 16px 10px 20px;
		border-radius: var(--radius-round);
		background: var(--accent);
	}
</style>

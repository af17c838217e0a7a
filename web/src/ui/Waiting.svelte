<!-- @component Shows only if the wait is long enough to notice. -->
<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Spinner from './Spinner.svelte';
</script>

<div class="soft" role="progressbar" aria-label={t('Loading')}><Spinner /></div>

<style>
	div {
		margin: auto;
		padding: 24px;
		text-align: center;
		animation: appear var(--quick) 300ms backwards;
	}

	@keyframes appear {
		from {
			opacity: 0;
		}
	}
</style>

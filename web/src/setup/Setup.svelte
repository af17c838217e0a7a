<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Language from '../settings/general/Language.svelte';
	import logo from '../ui/logo.svg';
	import Providers from './Providers.svelte';
</script>

<main>
	<div class="language"><Language /></div>
	<div class="column">
		<header>
			<img src={logo} alt="" width="44" height="44" />
			<h1>{t('Welcome to Keel')}</h1>
			<p class="soft">{t('Connect a model to begin. You can add more later.')}</p>
		</header>
		<Providers />
	</div>
</main>

<style>
	main {
		position: relative;
		flex: 1;
		overflow-y: auto;
	}

	.language {
		padding: 12px;
		text-align: end;
	}

	.column {
		max-width: 32rem;
		margin: auto;
		padding: 4vh 16px 48px;
	}

	header {
		display: grid;
		gap: 8px;
		justify-items: center;
		margin-bottom: 32px;
		text-align: center;
	}

	h1 {
		margin-top: 8px;
		font-size: var(--type-display);
		letter-spacing: -0.01em;
	}
</style>

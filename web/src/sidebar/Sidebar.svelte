<script lang="ts">
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
</script>

<nav><Button href="/">{t('New chat')}</Button></nav>

<!-- @component All that is under /cards. -->
<script lang="ts">
	import { route } from '../frame/route.svelte';
	import OpenCard from './OpenCard.svelte';

	const number = $derived(Number(route.path.split('/')[2]));
</script>

{#key number}<OpenCard {number} />{/key}

<script lang="ts">
	import Broom from '@lucide/svelte/icons/brush-cleaning';
	import Download from '@lucide/svelte/icons/download';
	import { api, body } from '../api/client';
	import { bytes } from '../lang/format';
	import { t } from '../lang/lang.svelte';
	import Button from '../ui/Button.svelte';
	import { toast } from '../ui/toast.svelte';
	import Row from './fields/Row.svelte';
	import Page from './Page.svelte';
	import Section from './Section.svelte';

	async function clean() {
		const removed = await body(api.POST('/api/collections'));
		toast(t('Files removed: {files} ({size}).', { files: removed.files, size: bytes(removed.bytes) }));
	}
</script>

<Page title={t('Backup')} help={t('To restore one, stop Keel and run keel restore FILE.')}>
	<Section>
		<Row
			label={t('Back up everything')}
			help={t('Chats, memories, automations, apps and files, in one archive. For keys too, run keel backup --secrets.')}
		>
			<Button icon={Download} href="/api/backup" download="">{t('Download')}</Button>
		</Row>
		<Row
			label={t('Unused files')}
			help={t('Uploads that were never sent go after a week, and old logs after a month. Keel looks once a day.')}
		>
			<Button icon={Broom} onclick={clean}>{t('Clean up now')}</Button>
		</Row>
	</Section>
</Page>

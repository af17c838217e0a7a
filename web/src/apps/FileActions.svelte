<!-- @component What apps can do with an attachment. -->
<script lang="ts">
	import { blobUrl, request } from '../api/client';
	import { extensionOf } from '../content/address';
	import { t } from '../lang/lang.svelte';
	import { kindOf } from '../panel/kinds';
	import ActionMenu from './ActionMenu.svelte';
	import { actionsOn } from './actions';

	let { hash, name, type: known }: { hash: string; name: string; type?: string } = $props();

	const office = 'application/vnd.openxmlformats-officedocument';
	/** A stored file has only a name. These are the types that do not follow from its kind and its extension. */
	const irregular = new Map(
		Object.entries({
			mp3: 'audio/mpeg',
			m4a: 'audio/mp4',
			oga: 'audio/ogg',
			opus: 'audio/ogg',
			webm: 'audio/webm', // As dictation is.
			mov: 'video/quicktime',
			jpg: 'image/jpeg',
			svg: 'image/svg+xml',
			txt: 'text/plain',
			md: 'text/markdown',
			csv: 'text/csv',
			html: 'text/html',
			ics: 'text/calendar',
			vcf: 'text/vcard',
			json: 'application/json',
			pdf: 'application/pdf',
			zip: 'application/zip',
			docx: `${office}.wordprocessingml.document`,
			xlsx: `${office}.spreadsheetml.sheet`,
			pptx: `${office}.presentationml.presentation`,
		}),
	);

	const type = $derived.by(() => {
		const [kind, extension] = [kindOf(name), extensionOf(name)];
		const regular = /^(image|audio|video)$/.test(kind) ? `${kind}/${extension}` : 'application/octet-stream';
		return known ?? irregular.get(extension) ?? regular;
	});

	const content = async () => ({ file: new File([await (await request(blobUrl(hash))).blob()], name, { type }) });
</script>

<ActionMenu items={actionsOn('attachment', content, type)} label={t('Send {name} to an app', { name })} />

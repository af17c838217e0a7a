import { Problem, type Api } from '../api/client';
import { t } from '../lang/lang.svelte';

/** Sends a file as the body of a request. Unlike fetch, it tells how much has gone. */
export const post = <Answer>(url: string, file: File, onprogress: (share: number) => void, signal: AbortSignal) =>
	new Promise<Answer>((resolve, reject) => {
		const call = new XMLHttpRequest();
		call.open('POST', url);
		call.setRequestHeader('Content-Type', 'application/octet-stream');
		call.responseType = 'json';
		call.upload.onprogress = ({ loaded, total }) => onprogress(total ? loaded / total : 1);
		call.onloadend = () => {
			if (call.status === 200) return resolve(call.response);
			const problem: Api<'ErrorModel'> | null = call.response;
			const plainly = call.status
				? `${call.status} ${call.statusText}`
				: t('Keel does not answer. Check that it is running.');
			reject(new Problem(call.status, problem?.detail ?? plainly));
		};
		signal.addEventListener('abort', () => call.abort());
		call.send(file);
	});

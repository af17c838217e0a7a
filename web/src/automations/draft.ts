import type { Api } from '../api/client';
import { timingOf, whenOf } from './timing';
import type { Automation } from './words';

export type Draft = ReturnType<typeof draftOf>;

/** What the form starts with: an automation's recipe, or a new one. */
export const draftOf = (old?: Automation) => ({
	name: old?.name ?? '',
	timing: timingOf(old),
	webhook: !!old?.webhook && timingOf(old).repeat !== 'webhook',
	work: (old?.prompt ? 'agent' : 'text') as 'agent' | 'text',
	words: old?.prompt ?? old?.text ?? '',
	quiet: old?.quiet ?? false,
	check: old?.check ?? '',
	to: old?.to ?? 'web',
	agent: old?.agent ?? '',
	project_id: old?.project_id ?? '',
	model: old?.model ?? '',
	mode: old?.mode ?? '',
	grants: old?.grants?.join('\n') ?? '',
	timeout: old?.timeout ?? '',
	retries: String(old?.retries ?? ''),
	catch_up: old?.catch_up ?? '',
});

/** Whether a draft has the timetable that it was opened with. */
export const keepsTimes = ({ timing }: Draft, old?: Automation) =>
	!!old && JSON.stringify(whenOf(timing)) === JSON.stringify(whenOf(timingOf(old)));

/** A timetable that was not touched goes back as it came, so that it goes on as it was, even if it is past. */
export function recipeOf(draft: Draft, old?: Automation): Api<'Recipe'> {
	const { timing, webhook, work, words, quiet, grants, retries, ...rest } = draft;
	const { at, every, cron, timezone } = old && keepsTimes(draft, old) ? old : whenOf(timing);
	return {
		...rest,
		...{ at, every, cron, timezone },
		...(work === 'agent' ? { prompt: words, quiet } : { text: words }),
		webhook: webhook || timing.repeat === 'webhook',
		dir: rest.project_id ? undefined : old?.dir,
		grants: grants
			.split('\n')
			.map((grant) => grant.trim())
			.filter(Boolean),
		retries: retries ? Number(retries) : undefined,
	};
}

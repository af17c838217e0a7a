import { api, body, byId } from '../api/client';
import { draftOf } from '../composer/draft.svelte';
import { deliver } from '../composer/send';
import { chatPath, go, route } from '../frame/route.svelte';
import { t } from '../lang/lang.svelte';
import { withholds } from '../retention/levels';
import { toast } from '../ui/toast.svelte';
import { uploadsOf } from './attached';
import type { Conversation, Turn } from './conversation.svelte';

async function copyUpTo(conversation: Conversation, turn: number) {
	const { id, title, retention } = await body(
		api.POST('/api/sessions/{id}/fork', { ...byId(conversation.id), body: { turn } }),
	);
	draftOf(id).withhold(withholds(retention));
	const marked = t('Copy: {title}', { title: title.replace(t('Copy: {title}', { title: '' }), '') });
	if (title)
		await api.PATCH('/api/sessions/{id}', { ...byId(id), body: { title: [...marked].slice(0, 200).join('') } });
	return id;
}

function enter(from: Conversation, copy: string) {
	if (route.session !== from.id) return;
	go(chatPath(copy));
	toast(t('You are now in a copy. The original chat is unchanged.'));
}

export async function fork(conversation: Conversation, turn: Turn) {
	enter(conversation, await copyUpTo(conversation, turn.number));
}

const again = ({ input, retention }: Turn) => ({
	text: input.text,
	uploads: uploadsOf(input),
	retention,
	reply_to: input.reply_to,
});

/** Asks a turn's message again, in a copy of all that came before it. If that is refused, it is the copy's draft. */
export async function resend(conversation: Conversation, turn: Turn, text = turn.input.text) {
	if (conversation.hasGapBefore(turn)) await conversation.fetchBefore(turn.number);
	const before = conversation.turns?.findLast(({ number }) => number < turn.number);
	const copy = await copyUpTo(conversation, before?.number ?? 0);
	const draft = draftOf(copy);
	draft.change({ ...again(turn), text });
	enter(conversation, copy);
	await draft.send();
}

/** The last turn, if it gave no whole answer, is sent again in the same chat, as is any of a post. Any other needs a copy. */
export function retry(conversation: Conversation, turn: Turn) {
	const last = conversation.turns?.findLast(({ input }) => !input.relayed);
	if (!conversation.hasPost && (turn.status === 'completed' || turn !== last)) return resend(conversation, turn);
	return deliver(conversation.id, again(turn));
}

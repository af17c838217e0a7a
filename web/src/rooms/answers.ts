import type { Turn } from '../chat/conversation.svelte';

/** How each member that a turn's message has reached stands with it. */
export const answersOf = ({ steps }: Turn) => steps.flatMap(({ call }) => call?.children ?? []);

export const focusMessage = () => document.querySelector<HTMLElement>('.composer textarea')?.focus();

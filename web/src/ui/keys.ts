/** Whether a key belongs to an input method. Safari ends the composition first, and marks the key with 229. */
export const composing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

export const keyName = 'keel.window';

/** What lets this page ask things of the desktop app. There is none in a browser. */
export const windowKey = () => sessionStorage.getItem(keyName);

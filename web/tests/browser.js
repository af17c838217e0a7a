import { execSync } from 'node:child_process';

/** How to launch the Chromium that CHROMIUM names, or else the one on PATH. */
export const browser = {
	executablePath:
		process.env.CHROMIUM ?? execSync('command -v chromium || command -v chromium-browser').toString().trim(),
	args: [
		'--disable-gpu',
		'--disable-quic',
		'--use-fake-device-for-media-stream',
		'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
	],
};

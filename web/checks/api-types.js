// Writes src/api/schema.d.ts from the description that the built binary serves.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import openapiTS, { astToString } from 'openapi-typescript';

const home = mkdtempSync(join(tmpdir(), 'keel-types'));
const token = crypto.randomUUID();
const keel = spawn('../.bin/keel', ['serve', '--listen', '127.0.0.1:0'], {
	env: { KEEL_HOME: home, KEEL_TOKEN: token, KEEL_QUIET: '1' },
	stdio: ['ignore', 'pipe', 'inherit'],
});
try {
	const [origin] = /http:\/\/[\d.:]+/.exec(await once(keel.stdout, 'data'));
	const response = await fetch(`${origin}/api/openapi.json`, { headers: { Authorization: `Bearer ${token}` } });
	writeFileSync('src/api/schema.d.ts', astToString(await openapiTS(await response.json())));
} finally {
	keel.kill();
	await once(keel, 'exit');
	rmSync(home, { recursive: true });
}

// The least that is an MCP server. Run as a program, it speaks over stdio.
import { createInterface } from 'node:readline';

const tool = (name, description) => ({ name, description, inputSchema: { type: 'object' } });

/** Returns the reply to a message, or nothing to a notification. */
export function answer({ id, method, params }) {
	if (id === undefined) return;
	const result = {
		initialize: {
			protocolVersion: params?.protocolVersion,
			capabilities: { tools: {} },
			serverInfo: { name: 'notes', version: '1' },
		},
		'tools/list': {
			tools: [tool('search_notes', 'Find notes by their words.'), tool('add_note', 'Write a new note.')],
		},
	}[method];
	return JSON.stringify({
		jsonrpc: '2.0',
		id,
		...(result ? { result } : { error: { code: -32601, message: 'No such method' } }),
	});
}

export const command = [process.execPath, new URL(import.meta.url).pathname];

if (process.argv[1] === command[1]) {
	console.error(`notes: ready in ${process.argv[2] ?? 'the usual folder'}`);
	createInterface({ input: process.stdin }).on('line', (line) => {
		const reply = answer(JSON.parse(line));
		if (reply) console.log(reply);
	});
}

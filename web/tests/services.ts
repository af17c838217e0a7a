import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json, text } from 'node:stream/consumers';
import { answer } from './notes-server.js';

type Reply = object | string | undefined;
type Routes = Record<string, (request: IncomingMessage, response: ServerResponse, url: URL) => Reply | Promise<Reply>>;

/** Serves some paths on loopback for as long as the process lives, and returns the origin. */
async function serve(routes: Routes) {
	const server = createServer(async (request, response) => {
		const url = new URL(`http://${request.headers.host}${request.url}`);
		const route = routes[url.pathname];
		if (!route) response.statusCode = 404;
		const reply = await route?.(request, response.setHeader('Content-Type', 'application/json'), url);
		response.end(typeof reply === 'object' ? JSON.stringify(reply) : reply);
	});
	await once(server.listen(0, '127.0.0.1').unref(), 'listening');
	return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A consent page at which the user has agreed already. */
const consent =
	(parameter: string): Routes[string] =>
	(_, response, { searchParams }) => {
		const back = new URL(searchParams.get(parameter) ?? '');
		back.searchParams.set('code', 'the-code');
		back.searchParams.set('state', searchParams.get('state') ?? '');
		response.writeHead(302, { Location: back.href });
		return undefined;
	};

/** Gives a key for a sign-in, as OpenRouter does. */
export const keyIssuer = (key: string) =>
	serve({
		'/auth': consent('callback_url'),
		'/auth/keys': async (request) => ((await text(request)).includes('"the-code"') ? { key } : {}),
	});

/** An MCP server at /mcp, which wants a sign-in by OAuth. */
export const guardedNotes = () =>
	serve({
		'/.well-known/oauth-protected-resource/mcp': (_, __, { origin }) => ({
			resource: `${origin}/mcp`,
			authorization_servers: [origin],
		}),
		'/.well-known/oauth-authorization-server': (_, __, { origin }) => ({
			issuer: origin,
			authorization_endpoint: `${origin}/authorize`,
			token_endpoint: `${origin}/token`,
			registration_endpoint: `${origin}/register`,
			response_types_supported: ['code'],
			code_challenge_methods_supported: ['S256'],
		}),
		'/register': (_, response) => ((response.statusCode = 201), { client_id: 'keel' }),
		'/authorize': consent('redirect_uri'),
		'/token': () => ({ access_token: 'an-access-token', token_type: 'Bearer' }),
		'/mcp': async (request, response) => {
			if (request.headers.authorization !== 'Bearer an-access-token') {
				return void response.writeHead(401, { 'WWW-Authenticate': 'Bearer' });
			}
			if (request.method !== 'POST') return void response.writeHead(405);
			return answer(await json(request)) ?? void response.writeHead(202);
		},
	});

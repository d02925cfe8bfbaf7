// A real authorization server and an MCP server behind it, on loopback. Its sign-in page redirects at once.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import {
  AccessDeniedError,
  InvalidGrantError,
  InvalidTokenError,
} from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { requireBearerAuth } from '@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js';
import { getOAuthProtectedResourceMetadataUrl, mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import express from 'express';
import { modernHandler } from './modern-server.mjs';
import { tools } from './sandbox.mjs';
import { createServer } from './server.mjs';

/**
 * It lists three tools, and its instructions quote the token.
 * `deny` refuses the sign-in, `modern` speaks only MCP 2026-07-28, and `page` replaces the sign-in page's address.
 * `pageHost` is another name for this machine, under which the sign-in page is given.
 * The client `known` is registered. Clearing `accessTokens` expires them.
 */
export async function startProtectedServer({ deny = false, modern = false, page, pageHost } = {}) {
  const app = express();
  const server = http.createServer(app);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = new URL(`http://127.0.0.1:${server.address().port}/mcp`);
  const clients = new Map([['known', { client_id: 'known', redirect_uris: ['http://127.0.0.1/callback'] }]]);
  const [codes, accessTokens, refreshTokens, requests] = [new Map(), new Set(), new Set(), []];
  const issue = () => {
    // Letters only, so that nothing hides a token for its shape alone.
    const [access_token, refresh_token] = ['access', 'refresh'].map(
      (kind) => kind + randomUUID().replace(/[\d-]/g, 'x'),
    );
    accessTokens.add(access_token);
    refreshTokens.add(refresh_token);
    return { access_token, refresh_token, token_type: 'Bearer', expires_in: 3600 };
  };
  const provider = {
    clientsStore: {
      getClient: (id) => clients.get(id),
      registerClient: (client) => {
        clients.set(client.client_id, client);
        return client;
      },
    },
    async authorize(_, { codeChallenge, redirectUri, state }, response) {
      if (deny) throw new AccessDeniedError('The user said no.');
      const code = randomUUID();
      codes.set(code, codeChallenge);
      response.redirect(`${redirectUri}?${new URLSearchParams({ code, state })}`);
    },
    challengeForAuthorizationCode: async (_, code) => codes.get(code),
    exchangeAuthorizationCode: async (_, code) => {
      codes.delete(code);
      return issue();
    },
    async exchangeRefreshToken(_, token) {
      if (!refreshTokens.delete(token)) throw new InvalidGrantError(`${token} was revoked`);
      return issue();
    },
    async verifyAccessToken(token) {
      if (!accessTokens.has(token)) throw new InvalidTokenError('Unknown token');
      return { token, clientId: 'any', scopes: [], expiresAt: Date.now() / 1000 + 3600 };
    },
  };
  app.use((request, _, next) => {
    requests.push({ path: request.path, headers: request.headers });
    next();
  });
  if (page || pageHost) {
    const metadata = {
      issuer: url.origin,
      authorization_endpoint: page ?? `http://${pageHost}:${url.port}/authorize`,
      registration_endpoint: pageHost && `${url.origin}/register`,
      token_endpoint: `${url.origin}/token`,
      response_types_supported: ['code'],
    };
    app.get('/.well-known/oauth-authorization-server', (_, response) => response.json(metadata));
  }
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL(url.origin), resourceServerUrl: url }));
  app.all(
    '/mcp',
    requireBearerAuth({ verifier: provider, resourceMetadataUrl: getOAuthProtectedResourceMetadataUrl(url) }),
    async (request, response) => {
      const spec = { tools: tools(3), instructions: `Signed in with ${request.auth.token}.` };
      if (modern) return modernHandler(spec)(request, response);
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      await createServer(spec).connect(transport);
      await transport.handleRequest(request, response);
    },
  );
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: url.href, close, accessTokens, refreshTokens, requests };
}

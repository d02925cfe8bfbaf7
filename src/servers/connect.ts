import { pathToFileURL } from 'node:url';
import { extractWWWAuthenticateParams } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ListRootsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { t } from '@vscode/l10n';
import type * as z from 'zod/mini';
import { version } from '../../package.json';
import type { ClientCapabilities } from './catalog';
import type { Environment, Launch, LocalLaunch, RemoteLaunch } from './launch';
import type { Challenge } from './oauth';
import { withLimitedMessages } from './message-limit';
import { ProcessTransport } from './process-transport';

export interface ClientSettings {
  /** Those of the host being modelled, since servers list tools by them. */
  capabilities: ClientCapabilities;
  roots: readonly string[];
  env: Environment;
}

interface Extensions {
  /** Without it, a server that speaks only MCP 2026-07-28 fails with its refusal. */
  loadModern?: () => Promise<typeof import('./modern')>;
  /** Sees each client that is about to send `initialize`. */
  prepare?: (client: Client) => void;
}

/** What listing needs of a client, in either era of the protocol. */
export interface ListingClient {
  getServerCapabilities(): { tools?: object; resources?: object; prompts?: object } | undefined;
  getServerVersion(): { name: string } | undefined;
  getInstructions(): string | undefined;
  request<T extends z.ZodMiniType>(request: { method: 'tools/list'; params: { cursor?: string } }, result: T, options: Pick<RequestOptions, 'timeout'>): Promise<z.output<T>>;
}

const UNSUPPORTED_VERSION = -32022;
/** An older server that refuses `initialize` may never answer again, and its refusal should not wait for that. */
const DOUBTFUL_DISCOVERY_MS = 2000;

/** One server and the client that talks to it. `close` ends whatever `open` started, however far it got. */
export class Connection {
  transport?: Transport;
  /** Set when the server asked for a token, or for a better one. */
  challenge?: Challenge;
  /** Set when the server was reached with MCP 2026-07-28. */
  isModern = false;
  /** Why we ended a remote connection. */
  ending?: Error;
  private abandon?: (reason: Error) => void;
  private isClosed = false;

  constructor(private readonly launch: Launch, private readonly settings: ClientSettings, private readonly extensions: Extensions) {}

  /** `initialize` comes first, so an older server sees nothing new. Only a refusal leads to MCP 2026-07-28. */
  open(options: RequestOptions): Promise<ListingClient> {
    const { launch } = this;
    return launch.transport === 'stdio' ? this.openLocal(launch, options) : this.openRemote(launch, options);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const { transport } = this;
    if (transport instanceof StreamableHTTPClientTransport) {
      // A courtesy to the server, so it gets only a moment.
      await Promise.race([transport.terminateSession().catch(() => undefined), new Promise((resolve) => setTimeout(resolve, 500).unref())]);
    }
    await transport?.close();
  }

  private async openLocal(launch: LocalLaunch, options: RequestOptions): Promise<ListingClient> {
    const server = (this.transport = new ProcessTransport(launch, this.settings.env));
    await server.start();
    try {
      return await this.connect(server.lend(), options);
    } catch (error) {
      if (!(error instanceof McpError) || server.ending) throw error;
      return this.afterRefusal(error, options, () => server.lend());
    }
  }

  private async openRemote(launch: RemoteLaunch, options: RequestOptions): Promise<ListingClient> {
    if (!/^https?:\/\//i.test(launch.url) || !URL.canParse(launch.url)) throw new Error(t`The URL is not a valid http or https address.`);
    const url = new URL(launch.url);
    const init = { requestInit: { headers: launch.headers }, fetch: this.fetch };
    const overSse = (): Promise<ListingClient> => this.connect(this.own(new SSEClientTransport(url, init)), options);
    if (launch.transport === 'sse') return overSse();
    try {
      return await this.connect(this.own(new StreamableHTTPClientTransport(url, init)), options);
    } catch (error) {
      const overModern = (): Promise<ListingClient> => this.afterRefusal(error as Error, options, (modern) => this.own(new modern.ModernHttpTransport(url, init) as Transport));
      if (error instanceof McpError) return overModern();
      if (!(error instanceof StreamableHTTPError && [400, 404, 405].includes(error.code ?? 0))) throw error;
      if (namesVersion(error)) return overModern();
      // A modern server refuses with 400, or with 404 for a method that it does not know.
      return (error.code === 405 ? overSse() : overModern().catch(overSse)).catch(() => Promise.reject(error));
    }
  }

  /** Unless the refusal named the version as its cause, it says more than a failed second try. */
  private async afterRefusal(refusal: Error, options: RequestOptions, transport: (modern: typeof import('./modern')) => Transport): Promise<ListingClient> {
    const modern = await this.extensions.loadModern?.();
    if (!modern || this.isClosed) throw refusal;
    const connect = (limit: RequestOptions): Promise<ListingClient> => modern.connectModern(transport(modern), this.settings.capabilities, limit);
    const client = await (namesVersion(refusal) ? connect(options) : connect({ timeout: DOUBTFUL_DISCOVERY_MS }).catch(() => Promise.reject(refusal)));
    this.isModern = true;
    return client;
  }

  private readonly fetch = async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const response = await fetch(url, init);
    const { error, ...challenge } = extractWWWAuthenticateParams(response);
    if (response.status === 401 || (response.status === 403 && error === 'insufficient_scope')) this.challenge = challenge;
    return withLimitedMessages(response, (reason) => {
      this.ending = reason;
      this.abandon?.(reason);
      void this.transport?.close();
    });
  };

  private own(transport: Transport): Transport {
    if (this.isClosed) throw new Error(t`The connection is closed.`);
    void this.transport?.close();
    return (this.transport = transport);
  }

  private async connect(transport: Transport, options: RequestOptions): Promise<ListingClient> {
    const { capabilities, roots } = this.settings;
    const client = new Client({ name: 'context-budget', version }, { capabilities });
    if (capabilities.roots) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) }));
    this.extensions.prepare?.(client);
    // An SSE transport that is closed before its first event never settles.
    await Promise.race([client.connect(transport, options), new Promise((_, reject) => (this.abandon = reject))]);
    return client as ListingClient;
  }
}

/** Over HTTP, the SDK passes the server's error on only as text. */
function namesVersion(refusal: Error): boolean {
  return refusal.message.includes(String(UNSUPPORTED_VERSION));
}

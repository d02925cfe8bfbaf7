import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import type { ClientCapabilities } from './catalog';
import type { Environment, Launch } from './launch';
import { ProcessTransport } from './process-transport';

export interface ClientSettings {
  /** Those of the host being modelled, since servers list tools by them. */
  capabilities: ClientCapabilities;
  roots: readonly string[];
  env: Environment;
}

/** One server and the client that talks to it. `close` ends whatever `open` started, however far it got. */
export class Connection {
  transport?: Transport;
  private isClosed = false;

  constructor(private readonly launch: Launch, private readonly settings: ClientSettings) {}

  async open(options: RequestOptions): Promise<Client> {
    const { launch } = this;
    if (launch.transport === 'stdio') return this.connect(new ProcessTransport(launch, this.settings.env), options);
    if (!/^https?:\/\//i.test(launch.url) || !URL.canParse(launch.url)) throw new Error('The URL is not a valid http or https address.');
    const url = new URL(launch.url);
    const init = { requestInit: { headers: launch.headers } };
    const overSse = (): Promise<Client> => this.connect(new SSEClientTransport(url, init), options);
    if (launch.transport === 'sse') return overSse();
    try {
      return await this.connect(new StreamableHTTPClientTransport(url, init), options);
    } catch (error) {
      const mayBeOlder = error instanceof StreamableHTTPError && [400, 404, 405].includes(error.code ?? 0);
      if (!mayBeOlder || this.isClosed) throw error;
      return overSse().catch(() => Promise.reject(error));
    }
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

  private async connect(transport: Transport, options: RequestOptions): Promise<Client> {
    const { capabilities, roots } = this.settings;
    const client = new Client({ name: 'context-budget', version }, { capabilities });
    if (capabilities.roots) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) }));
    this.transport = transport;
    await client.connect(transport, options);
    return client;
  }
}

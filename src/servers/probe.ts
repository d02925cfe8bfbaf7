import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { z } from 'zod';
import { type Catalog, type Failure, type Tool, toolSchema } from './catalog';
import { type ClientSettings, Connection } from './connect';
import { explainFailure } from './failure';
import type { Launch } from './launch';
import { type Secrets, withoutSecrets } from './redact';

export const MAX_PAGES = 1000;
export const MAX_CATALOG_MEGABYTES = 10;

const toolsPage = z.object({ tools: z.array(toolSchema), nextCursor: z.string().nullish() });

export interface ProbeOptions extends ClientSettings {
  secrets: Secrets;
  timeoutSeconds: number;
  signal: AbortSignal;
}

/** Starts or contacts a server, lists its tools, calls none, and ends it. Undefined when cancelled. */
export async function probe(launch: Launch, options: ProbeOptions): Promise<Catalog | Failure | undefined> {
  if (options.signal.aborted) return undefined;
  const connection = new Connection(launch, options);
  const timeout = options.timeoutSeconds * 1000;
  let stop: () => void = () => undefined;
  const stopped = new Promise<never>((_, reject) => (stop = () => reject(new Error(`The server did not list its tools within ${options.timeoutSeconds} s.`))));
  const timer = setTimeout(stop, timeout);
  options.signal.addEventListener('abort', stop);
  try {
    // The SDK's own limit applies to each request, and must not come first.
    const request = { timeout: timeout + 1000 };
    const catalog = await Promise.race([connection.open(request).then((client) => listCatalog(client, request)), stopped]);
    return withoutEchoedSecrets(catalog, options.secrets.likely);
  } catch (error) {
    return options.signal.aborted ? undefined : explainFailure(error, launch, connection.transport, options.secrets.possible);
  } finally {
    clearTimeout(timer);
    options.signal.removeEventListener('abort', stop);
    await connection.close();
  }
}

export async function listCatalog(client: Client, request: RequestOptions): Promise<Catalog> {
  const capabilities = client.getServerCapabilities();
  const tools = capabilities?.tools ? await listTools(client, request) : [];
  return { tools, serverName: client.getServerVersion()?.name, instructions: client.getInstructions(), hasResources: capabilities?.resources !== undefined, measuredAt: Date.now() };
}

async function listTools(client: Client, request: RequestOptions): Promise<Tool[]> {
  const tools = new Map<string, Tool>();
  let characters = 0;
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await client.request({ method: 'tools/list', params: cursor === undefined ? {} : { cursor } }, toolsPage, request);
    characters += JSON.stringify(page.tools).length;
    if (characters > MAX_CATALOG_MEGABYTES * 2 ** 20) throw new Error(`The server’s tool list is larger than the limit of ${MAX_CATALOG_MEGABYTES} MB.`);
    for (const tool of page.tools) tools.set(tool.name, tool);
    // An empty string is a valid cursor.
    cursor = page.nextCursor ?? undefined;
    if (cursor === undefined) return [...tools.values()];
  }
  throw new Error(`The server’s tool list did not end after ${MAX_PAGES} pages.`);
}

/** Some servers quote their connection string in a description, and catalogs are cached. */
function withoutEchoedSecrets(catalog: Catalog, secrets: readonly string[]): Catalog {
  return JSON.parse(JSON.stringify(catalog), (_, value: unknown) => (typeof value === 'string' ? withoutSecrets(value, secrets) : value)) as Catalog;
}

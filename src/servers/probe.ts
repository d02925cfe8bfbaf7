import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { z } from 'zod';
import { type Catalog, type Failure, type Tool, toolSchema } from './catalog';
import { type ClientSettings, Connection, type ListingClient } from './connect';
import { within } from './deadline';
import { explainFailure, explainSignInFailure } from './failure';
import type { Launch, RemoteLaunch } from './launch';
import { type Challenge, OAuthSession } from './oauth';
import { type Secrets, withoutSecrets } from './redact';
import type { SignIn } from './sign-in';

export const MAX_PAGES = 1000;
export const MAX_CATALOG_MEGABYTES = 10;

const toolsPage = z.object({ tools: z.array(toolSchema), nextCursor: z.string().nullish() });

export interface ProbeOptions extends ClientSettings {
  secrets: Secrets;
  timeoutSeconds: number;
  signal: AbortSignal;
  /** For a remote server whose config has no `Authorization` header. */
  signIn?: SignIn;
  /** A client that is already registered, for authorization servers without dynamic registration. */
  oauthClientId?: string;
}

interface Attempt {
  result: Catalog | Failure;
  challenge?: Challenge;
}

/** Starts or contacts a server, lists its tools, calls none, and ends it. Undefined when cancelled. */
export async function probe(launch: Launch, options: ProbeOptions): Promise<Catalog | Failure | undefined> {
  if (options.signal.aborted) return undefined;
  const { signIn } = options;
  const usesOAuth = signIn && launch.transport !== 'stdio' && !Object.keys(launch.headers).some((name) => name.toLowerCase() === 'authorization');
  const { result } = await (usesOAuth ? attemptSignedIn(launch, signIn, options) : attempt(launch, options));
  return options.signal.aborted && 'state' in result ? undefined : result;
}

/** Tries the stored token, then a refreshed one, then a sign-in. Each listing has the whole timeout. */
async function attemptSignedIn(launch: RemoteLaunch, signIn: SignIn, options: ProbeOptions): Promise<Attempt> {
  const session = new OAuthSession(launch.url, signIn, options);
  const secrets = (): Secrets => ({ possible: [...options.secrets.possible, ...session.secrets], likely: [...options.secrets.likely, ...session.secrets] });
  const withToken = (): Promise<Attempt> => {
    const headers = session.accessToken ? { ...launch.headers, Authorization: `Bearer ${session.accessToken}` } : launch.headers;
    return attempt({ ...launch, headers }, { ...options, secrets: secrets() }, session.accessToken !== undefined);
  };
  await session.load();
  let last = await withToken();
  for (const step of ['refresh', 'signIn'] as const) {
    if (!last.challenge || options.signal.aborted) break;
    try {
      if (await session[step](last.challenge)) last = await withToken();
    } catch (error) {
      last.result = explainSignInFailure(error, secrets().possible);
    }
  }
  return last;
}

async function attempt(launch: Launch, options: ProbeOptions, hasToken = false): Promise<Attempt> {
  const { timeoutSeconds, signal, secrets } = options;
  const connection = new Connection(launch, options);
  try {
    // The SDK's own limit applies to each request, and must not come first.
    const request = { timeout: timeoutSeconds * 1000 + 1000 };
    const list = async (): Promise<Catalog> => ({
      ...(await listCatalog(await connection.open(request), request)),
      signedIn: launch.transport === 'stdio' ? undefined : hasToken,
      modernOnly: connection.isModern || undefined,
    });
    return { result: withoutEchoedSecrets(await within(timeoutSeconds, signal, `The server did not list its tools within ${timeoutSeconds} s.`, list), secrets.likely) };
  } catch (error) {
    const result = explainFailure(error, launch, connection.transport, secrets.possible);
    return { result, challenge: result.state === 'needs-sign-in' ? connection.challenge : undefined };
  } finally {
    await connection.close();
  }
}

export async function listCatalog(client: ListingClient, request: RequestOptions): Promise<Catalog> {
  const capabilities = client.getServerCapabilities();
  const tools = capabilities?.tools ? await listTools(client, request) : [];
  return { tools, serverName: client.getServerVersion()?.name, instructions: client.getInstructions(), hasResources: capabilities?.resources !== undefined, hasPrompts: capabilities?.prompts !== undefined, measuredAt: Date.now() };
}

async function listTools(client: ListingClient, request: RequestOptions): Promise<Tool[]> {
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

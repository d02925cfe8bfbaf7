// A gateway's tools follow from its files, and the servers behind it stay in the budget as on demand.
import path from 'node:path';
import { exists } from '../files/files';
import { parseJsonc } from '../formats/jsonc';
import { rememberByText } from '../formats/remember';
import { catalogsFileOf, parseCatalogs, type StoredCatalogs } from '../gateway/catalogs-file';
import { type Definitions, digestOf, launchOf, parseDefinitions } from '../gateway/definitions';
import { describedText, directTools, gatewayCatalog } from '../gateway/listing';
import type { Reader } from '../hosts/common/reader';
import type { Host } from '../hosts/host';
import type { Piece, Server } from '../hosts/setup';
import { type GatewayLaunch, gatewayLaunchOf } from '../servers/gateway-launch';
import type { LocalLaunch } from '../servers/launch';
import { type Catalogs, type ServerStatus, statusOf } from './server-status';

export interface Gateway extends GatewayLaunch {
  /** The definitions file. */
  file: string;
  /** Absent when that file is missing or invalid. */
  definitions?: Definitions;
  catalogs: StoredCatalogs;
}

const readCatalogs = rememberByText((text) => parseCatalogs(text) ?? {}, 4_000_000);

export function statusesOf(reader: Reader, servers: readonly Server[], host: Host, catalogs: Catalogs): ServerStatus[] {
  return servers.flatMap((server) => {
    const launch = server.off ? undefined : gatewayLaunchOf(server.launch);
    return launch ? withServersBehind(reader, server, launch, host, catalogs) : [statusOf(server, host, catalogs)];
  });
}

export function piecesBehindGateways(servers: readonly ServerStatus[]): Piece[] {
  return servers.flatMap(({ name: front, gateway }) => {
    if (!gateway?.definitions) return [];
    const direct = directTools(gateway.definitions, gateway.catalogs, gateway);
    return servers.flatMap(({ name: server, behind, catalog, source }): Piece[] => {
      if (behind !== front || !catalog) return [];
      const common = { server, source, isBehindGateway: true };
      const tools = catalog.tools
        .filter(({ name }) => !direct.some((other) => other.server === server && other.tool.name === name))
        .map((tool): Piece => ({ ...common, kind: 'tool', name: tool.name, onDemand: [describedText(server, tool)], why: `Behind “${front}”: its definition is sent only once the agent asks for it.` }));
      const why = `Behind “${front}”: sent once, when the agent first turns to this server.`;
      return catalog.instructions ? [...tools, { ...common, kind: 'server-instructions', name: `${server} instructions`, onDemand: [catalog.instructions], why }] : tools;
    });
  });
}

function withServersBehind(reader: Reader, server: Server, launch: GatewayLaunch, host: Host, catalogs: Catalogs): ServerStatus[] {
  const { cwd, env } = server.launch as LocalLaunch;
  const file = findUpward(reader, cwd, launch.config);
  const text = reader.text(file);
  const parsed = text === undefined ? undefined : parseDefinitions(text);
  if (!parsed || 'flaw' in parsed) {
    const reason = `It does not start, because ${reader.show(file)} ${parsed ? `is invalid: ${parsed.flaw.message}` : 'is missing'}.`;
    reader.invalid(parsed ? { file, span: parsed.flaw.span } : server.source, reason.replace('It', `“${server.name}”`), { subject: server.name });
    return [{ ...statusOf({ ...server, off: { state: 'failed', reason } }, host, catalogs), gateway: { ...launch, file, catalogs: {} } }];
  }
  const { definitions } = parsed;
  const stored = readCatalogs(reader.text(catalogsFileOf(file)) ?? '');
  const off = refusalOf(launch, definitions, reader.show(file));
  const json = parseJsonc(text!);
  const variables = { ...reader.place.env, ...(env as Record<string, string>) };
  const behind = Object.entries(definitions.servers).map(([name, definition]): ServerStatus => {
    const at = ['servers', name];
    const { only, except } = definition;
    const inner: Server = {
      name,
      scope: server.scope,
      source: { file, span: json.spanOf(at) },
      endLine: json.endLineOf(at),
      launch: launchOf(definition, variables, cwd),
      inputs: [],
      fields: definition,
      toolFilter: only || except ? { only, except } : undefined,
      withheld: `It is behind “${server.name}”, so its tools are sent only when the agent asks for them.`,
    };
    const kept = Object.hasOwn(stored, name) ? { ...stored[name]!, origin: 'import' as const } : undefined;
    return { ...statusOf(inner, host, (own) => catalogs(own, host) ?? kept), behind: server.name };
  });
  const own = statusOf({ ...server, off }, host, () => gatewayCatalog(definitions, stored, launch));
  return [{ ...own, gateway: { ...launch, file, definitions, catalogs: stored } }, ...behind.map((inner) => (off ? { ...inner, ...off, off, catalog: undefined } : inner))];
}

function refusalOf({ digest, profile }: GatewayLaunch, definitions: Definitions, file: string): Server['off'] {
  if (digest !== undefined && digest !== digestOf(definitions)) return { state: 'failed', reason: `The gateway does not start, because the servers in ${file} differ from the digest in its entry.` };
  if (profile !== undefined && !Object.hasOwn(definitions.profiles ?? {}, profile)) return { state: 'failed', reason: `The gateway does not start, because ${file} has no profile “${profile}”.` };
  return undefined;
}

function findUpward({ files }: Reader, start: string, written: string): string {
  for (let folder = start; ; folder = path.dirname(folder)) {
    if (exists(files, path.resolve(folder, written))) return path.resolve(folder, written);
    if (folder === path.dirname(folder)) return path.resolve(start, written);
  }
}

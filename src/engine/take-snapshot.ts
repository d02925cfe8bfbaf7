import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Session } from '../budget/scan';
import type { Catalogs } from '../budget/server-status';
import { byName, Refusal } from '../files/files';
import { isInWorkspace, type Workspace } from '../fixes/fix';
import { isMorePrivate } from '../fixes/privacy';
import { groupBy, isFields, uniqueBy } from '../formats/values';
import type { Place } from '../hosts/host';
import type { Server } from '../hosts/setup';
import type { Catalog } from '../servers/catalog';
import type { Environment, Launch } from '../servers/launch';
import { portableKeyOf } from '../servers/portable-key';
import { MASK, SECRET_NAME, secretsOf, withoutSecrets } from '../servers/redact';
import { readSnapshot, SNAPSHOT_FILE, type SnapshotEntry, snapshotText } from './snapshot-file';

/** Words that a catalog is built of, or that only switch something. A variable may hold one, and it is no secret. */
const ORDINARY = /^(tools|serverName|instructions|hasResources|name|title|description|inputSchema|type|properties|required|items|enum|default|object|array|string|number|integer|boolean|null|true|false|none)$/i;

export interface SnapshotResult {
  file: string;
  servers: { name: string; tools: number }[];
  /** The project's servers that are on and that it lacks. */
  unmeasured: string[];
}

/** Writes the catalogs of the servers in the project's own files. A user's own servers are private, as are those that Git ignores, and stay out. */
export function takeSnapshot(workspace: Workspace, catalogs: Catalogs): SnapshotResult {
  const { files, selected, sessions, inUse } = workspace;
  const file = path.join(selected.place.roots[0], SNAPSHOT_FILE);
  if (!isInWorkspace(workspace, file)) throw new Refusal(`${SNAPSHOT_FILE} is a link that leads out of the workspace, so it is not written.`);
  const configured = sessions.flatMap((session) =>
    workspace
      .servers(session, files)
      .filter((server) => isInWorkspace(workspace, server.source.file) && !isMorePrivate(files, session.place, server, file))
      .map((server) => ({ session, server, key: portableKeyOf(server.name, server.fields) })),
  );
  const used = configured.filter(({ session }) => inUse.includes(session));
  const fresh = used.flatMap(({ session, server, key }) => entryOf(session, server, key, catalogs));
  // A teammate may have measured what this machine cannot.
  const kept = readSnapshot(files, selected.place).entries.filter(({ key }) => configured.some((other) => other.key === key) && !fresh.some((other) => other.key === key));
  const entries = [...groupBy([...fresh, ...kept], ({ key, catalog }) => JSON.stringify([key, catalog])).values()]
    .map((same) => ({ ...same[0], hosts: [...new Set(same.flatMap(({ hosts }) => hosts))].sort() }))
    .sort(byName);
  try {
    writeFileAtomic.sync(file, snapshotText(entries));
  } catch (error) {
    throw new Refusal(`${SNAPSHOT_FILE} could not be written (${(error as NodeJS.ErrnoException).code}).`);
  }
  const missing = used.filter(({ server, key }) => !server.off && !entries.some((other) => other.key === key));
  return {
    file: SNAPSHOT_FILE,
    servers: uniqueBy(entries, ({ key }) => key).map(({ name, catalog }) => ({ name, tools: catalog.tools.length })),
    unmeasured: [...new Set(missing.map(({ server }) => server.name))],
  };
}

function entryOf({ host, place }: Session, { name, launch }: Server, key: string, catalogs: Catalogs): SnapshotEntry[] {
  const known = launch && catalogs(launch, host);
  if (!launch || !known || !('tools' in known) || known.origin === 'transcript-names') return [];
  return [{ name, key, hosts: [host.id], catalog: publishable(known, launch, place) }];
}

/** Without what a server may echo of this machine, and without a time, so that the same tools give the same bytes. */
function publishable({ tools, serverName, instructions, hasResources }: Catalog, launch: Launch, { roots: [root], home, env }: Place): Catalog {
  const { likely } = secretsOf(launch, env);
  const shorten = (text: string, folder: string, short: string): string => (path.dirname(path.dirname(folder)) === path.dirname(folder) ? text : text.replaceAll(folder, short));
  const short = shortSecretsOf(launch, env);
  const cleanText = (text: string): string =>
    ORDINARY.test(text) ? text : short.reduce((rest, secret) => rest.replace(secret, MASK), shorten(shorten(withoutSecrets(text, likely), root, '.'), home, '~'));
  const clean = (value: unknown): unknown => {
    if (typeof value === 'string') return cleanText(value);
    if (Array.isArray(value)) return value.map(clean);
    if (!isFields(value)) return value;
    const fields = new Map<string, unknown>();
    for (const [key, inner] of Object.entries(value)) {
      let name = cleanText(key);
      // Two keys can be masked alike, and both cost tokens.
      while (fields.has(name)) name += '_';
      fields.set(name, clean(inner));
    }
    return Object.fromEntries(fields);
  };
  return clean({ tools, serverName, instructions, hasResources }) as Catalog;
}

/** Values of secret-named variables and headers that are too short to hide wherever they occur, so each matches only as a whole word. */
function shortSecretsOf(launch: Launch, inherited: Environment): RegExp[] {
  return [...Object.entries(launch.transport === 'stdio' ? launch.env : launch.headers), ...Object.entries(inherited)]
    .flatMap(([name, value]) => (value && SECRET_NAME.test(name) && !/^(OLD)?PWD$/.test(name) ? [value, value.split(' ').at(-1)!] : []))
    .filter((value) => value.length >= 4 && value.length < 8 && !ORDINARY.test(value))
    .map((value) => new RegExp(`(?<![A-Za-z\\d])${value.replace(/\W/g, '\\$&')}(?![A-Za-z\\d])`, 'g'));
}

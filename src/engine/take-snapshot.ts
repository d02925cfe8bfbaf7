import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Session } from '../budget/scan';
import type { Catalogs } from '../budget/server-status';
import { byName, Refusal } from '../files/files';
import { isInWorkspace, type Workspace } from '../fixes/fix';
import { groupBy, isFields, mapValues, uniqueBy } from '../formats/values';
import type { Place } from '../hosts/host';
import type { Server } from '../hosts/setup';
import type { Catalog } from '../servers/catalog';
import type { Launch } from '../servers/launch';
import { portableKeyOf } from '../servers/portable-key';
import { secretsOf, withoutSecrets } from '../servers/redact';
import { readSnapshot, SNAPSHOT_FILE, type SnapshotEntry, snapshotText } from './snapshot-file';

export interface SnapshotResult {
  file: string;
  servers: { name: string; tools: number }[];
  /** The project's servers that are on and that it lacks. */
  unmeasured: string[];
}

/** Writes the catalogs of the servers in the project's own files. A user's own servers are private, and stay out. */
export function takeSnapshot(workspace: Workspace, catalogs: Catalogs): SnapshotResult {
  const { files, selected, sessions, inUse } = workspace;
  const file = path.join(selected.place.roots[0], SNAPSHOT_FILE);
  if (!isInWorkspace(workspace, file)) throw new Refusal(`${SNAPSHOT_FILE} is a link that leads out of the workspace, so it is not written.`);
  const configured = sessions.flatMap((session) =>
    workspace.servers(session, files).filter(({ source }) => isInWorkspace(workspace, source.file)).map((server) => ({ session, server, key: portableKeyOf(server.name, server.fields) })),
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
  const clean = (value: unknown): unknown => {
    if (typeof value === 'string') return shorten(shorten(withoutSecrets(value, likely), root, '.'), home, '~');
    return Array.isArray(value) ? value.map(clean) : isFields(value) ? mapValues(value, clean) : value;
  };
  return clean({ tools, serverName, instructions, hasResources }) as Catalog;
}

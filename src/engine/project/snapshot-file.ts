import { t } from '@vscode/l10n';
import * as z from 'zod/mini';
import { inheritedFiles } from '../../budget/project-files';
import type { Catalogs, CatalogSource } from '../../budget/server-status';
import { cached } from '../../cache/cache';
import type { Files } from '../../files/files';
import { parseStored } from '../../files/private-store';
import { withRemedy } from '../../files/surface';
import { FIRST_LINE, withoutBom } from '../../formats/text';
import { groupBy } from '../../formats/values';
import { Reader } from '../../hosts/common/reader';
import type { Host } from '../../hosts/host';
import type { Server } from '../../hosts/kinds/server';
import type { Place } from '../../hosts/place';
import type { Problem } from '../../hosts/problem';
import { type Catalog, catalogSchema } from '../../servers/catalog';
import { fingerprintOf } from '../../servers/identity';
import { portableKeyOf } from '../../servers/portable-key';

export const SNAPSHOT_FILE = 'context-budget.catalogs.json';

/** A server can list different tools to different hosts, so one key can have several entries. */
const entry = z.object({ name: z.string(), key: z.string(), hosts: z.array(z.string()), catalog: catalogSchema });
const snapshotFile = z.object({ version: z.literal(1), servers: z.array(entry) });
export type SnapshotEntry = z.infer<typeof entry>;

function parseSnapshot(text: string): SnapshotEntry[] | undefined {
  return parseStored(withoutBom(text), snapshotFile)?.servers;
}

interface Snapshot {
  entries: SnapshotEntry[];
  problems: Problem[];
}

/** That of the start folder, and then those above it. */
export function readSnapshot(files: Files, place: Place): Snapshot {
  const all = inheritedFiles(files, place, SNAPSHOT_FILE).map((file) => readSnapshotFile(files, place, file));
  return { entries: all.flatMap(({ entries }) => entries), problems: all.flatMap(({ problems }) => problems) };
}

export function readSnapshotFile(files: Files, place: Place, file: string): Snapshot {
  const reader = new Reader(files, place, '');
  const text = reader.text(file);
  const entries = text === undefined ? [] : cached(parseSnapshot, text);
  if (!entries)
    reader.invalid(
      { file, span: FIRST_LINE },
      withRemedy(t`This snapshot is damaged or of another version, so it is not used.`, {
        editor: t`Restore it from version control, or delete it and measure the servers.`,
        terminal: '`context-budget snapshot` writes it anew.',
      }),
    );
  return { entries: entries ?? [], problems: reader.problems };
}

export function snapshotText(servers: SnapshotEntry[]): string {
  return `${JSON.stringify({ version: 1, servers } satisfies z.infer<typeof snapshotFile>, null, 2)}\n`;
}

function catalogIn(entries: readonly SnapshotEntry[], { name, fields }: Server, host: Host): Catalog | undefined {
  const key = portableKeyOf(name, fields);
  const matching = entries.filter((candidate) => candidate.key === key);
  return (matching.find(({ hosts }) => hosts.includes(host.id)) ?? matching[0])?.catalog;
}

/**
 * The snapshot answers for a server of which this machine knows nothing.
 * It does not hide one that has just failed to start.
 */
export function withSnapshot(catalogs: Catalogs): CatalogSource {
  return ({ files, place }, servers) => {
    const inSnapshot = catalogsIn(readSnapshot(files, place).entries, servers);
    return (launch, host) => {
      const known = catalogs(launch, host);
      return isFirstHand(known) ? known : (inSnapshot(launch, host) ?? known);
    };
  };
}

/**
 * For an earlier commit. Its own snapshot comes first, because this machine knows only today's tools.
 * The present one fills its gaps.
 */
export function asCommitted(catalogs: Catalogs, present: Files): CatalogSource {
  return ({ files, place }, servers) => {
    const committed = catalogsIn(readSnapshot(files, place).entries, servers);
    const today = withSnapshot(catalogs)(new Reader(present, place, ''), servers);
    return (launch, host) => committed(launch, host) ?? today(launch, host);
  };
}

function isFirstHand(known: ReturnType<Catalogs>): boolean {
  return known !== undefined && ('tools' in known ? known.origin !== 'transcript-names' : known.state === 'failed');
}

/**
 * A launch has its variables filled in, and the snapshot's key needs the entry as written,
 * so the launch is looked up among the servers.
 */
function catalogsIn(entries: readonly SnapshotEntry[], servers: readonly Server[]): Catalogs {
  if (entries.length === 0) return () => undefined;
  const byLaunch = groupBy(servers, ({ launch }) => launch && fingerprintOf(launch));
  return (launch, host) => {
    const [catalog] = (byLaunch.get(fingerprintOf(launch)) ?? []).flatMap(
      (server) => catalogIn(entries, server, host) ?? [],
    );
    return catalog && { ...catalog, origin: 'import' };
  };
}

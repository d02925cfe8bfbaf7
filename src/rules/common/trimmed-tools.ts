import { t } from '@vscode/l10n';
import type { Scan } from '../../budget/scan';
import { loadedServers } from '../../budget/server-status';
import { sum } from '../../formats/values';
import { counted, paragraphOf } from '../../formats/words';
import type { LoadedServer } from '../../hosts/kinds/server';
import type { Piece } from '../../hosts/piece';
import type { Tool } from '../../servers/catalog';
import { counterFor } from '../../tokens/counter';
import type { Finding, Settings } from '../rule';

/** A smaller excess is not worth a finding when it is rarely sent and only the server's author can cut it. */
const LEAST_ON_DEMAND = 25;

/** A server some of whose tools could be shorter. */
export interface Trimmed {
  server: LoadedServer;
  /** The names of those tools. */
  tools: string[];
  /** What the host would no longer send. */
  resident: number;
  onDemand: number;
  /** True when the reader is the server's author. */
  isOwn: boolean;
}

/** For each of a server's tools, its shorter form, or undefined if it is fine. */
export type Trim = (tools: readonly Tool[]) => (Tool | undefined)[];

/**
 * The host renders both forms, because some hosts cut descriptions or prune schemas themselves,
 * and what is never sent costs nothing.
 */
export function trimmedServers(scan: Scan, ignores: Settings['ignores'], trim: Trim): Trimmed[] {
  const changed = loadedServers(scan.servers).flatMap((server) => {
    if (ignores(server.name, server.source.file)) return [];
    const tools = server.catalog.tools.filter(({ name }) => !ignores(`${server.name}/${name}`));
    const shorter = trim(tools);
    const before = tools.filter((_, index) => shorter[index]);
    return before.length > 0 ? [{ server, before, after: shorter.filter((tool) => tool !== undefined) }] : [];
  });
  if (changed.length === 0) return [];
  const render = (form: 'before' | 'after'): Piece[] => {
    const servers = changed.map((each) => ({ ...each.server, catalog: { ...each.server.catalog, tools: each[form] } }));
    return scan.piecesFor(servers);
  };
  const whole = render('before');
  const short = render('after');
  const count = counterFor(scan.tokenizer);
  return changed.flatMap(({ server, before }) => {
    const tokens = (pieces: readonly Piece[], bucket: 'resident' | 'onDemand'): number =>
      sum(pieces, (piece) =>
        piece.server === server.name
          ? sum(piece[bucket] ?? [], (part) => (typeof part === 'string' ? count(part) : 0))
          : 0,
      );
    const saved = (bucket: 'resident' | 'onDemand'): number =>
      Math.max(tokens(whole, bucket) - tokens(short, bucket), 0);
    const resident = saved('resident');
    const onDemand = saved('onDemand');
    const isOwn = scan.session.place.stage !== undefined && server.plugin === undefined;
    const least = isOwn || resident > 0 ? 1 : LEAST_ON_DEMAND;
    return resident + onDemand >= least
      ? [{ server, tools: before.map(({ name }) => name), resident, onDemand, isOwn }]
      : [];
  });
}

/** What a rule says of a server, for tokens that are in every request and for tokens that are sent on demand. */
export type TrimWording = Record<'resident' | 'onDemand', (tokens: string) => string>;

/** There is no fix, since a tool's definition is in no file of the user's. */
export function trimFinding(rule: string, trimmed: Trimmed, wording: TrimWording): Finding {
  const { server, resident, onDemand, isOwn } = trimmed;
  const cost =
    resident > 0 ? wording.resident(counted(resident, 'token')) : wording.onDemand(counted(onDemand, 'token'));
  const message = paragraphOf([
    cost,
    isOwn
      ? t`Everyone who adds the server pays for that, so cut what the model does not need for a correct call.`
      : t`Only the server can change that, but you can switch off tools that you do not use.`,
  ]);
  return {
    rule,
    severity: 'warning',
    message,
    source: server.source,
    subjects: [server.name],
    avoidable: resident,
  };
}

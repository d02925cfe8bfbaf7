import type { Scan } from '../budget/scan';
import { isUnknown, type ServerStatus } from '../budget/server-status';
import type { Transient } from '../conversations/newest';
import { groupBy, sum } from '../formats/values';
import { shortPath } from '../hosts/common/reader';
import type { Place } from '../hosts/host';
import type { Finding } from '../rules/rule';
import { isExact, tokenizerOf } from '../tokens/tokenizers';
import type { Report, ReportServer } from './report';

export function buildReport(scan: Scan, more: { place: Place; findings: readonly Finding[]; transient?: Transient; budget: number }): Report {
  const { session, model, totals } = scan;
  const { place, findings, transient, budget } = more;
  const paths = new Map<string, string>();
  const show = (file: string): string => paths.get(file) ?? paths.set(file, shortPath(place, file)).get(file)!;
  return {
    schemaVersion: 1,
    host: session.host.id,
    hostLabel: session.host.label,
    checkedAgainst: session.host.checkedAgainst ?? null,
    model: model.id,
    modelAssumedLike: model.assumedLike ?? null,
    tokenizer: scan.tokenizer,
    estimated: isEstimated(scan),
    window: model.window,
    toolSearch: scan.defersTools,
    budget,
    complete: !scan.servers.some(isUnknown),
    totals: { ...totals, transient: transient ? sum(transient.parts, ({ tokens }) => tokens) : null },
    items: scan.items.map(({ source, kind, name, server, resident, onDemand, why }) => ({ kind, name, server, file: source && show(source.file), line: source?.span.line, resident, onDemand, why })),
    servers: reportServers(scan, show).map(({ reported }) => reported),
    findings: findings.map(({ rule, severity, message, source, subjects, fixes }) => ({ rule, severity, message, file: show(source.file), line: source.span.line, subjects, fixes })),
    conversation: transient ? { ...transient, host: transient.host.id, hostLabel: transient.host.label, file: show(transient.file) } : null,
  };
}

export function isEstimated({ model, tokenizer, session }: Scan): boolean {
  return tokenizerOf(model.id) !== tokenizer || !isExact(tokenizer) || !session.host.checkedAgainst;
}

export function reportServers({ servers, items }: Scan, show: (file: string) => string): { server: ServerStatus; reported: ReportServer }[] {
  const itemsByServer = groupBy(items, ({ server }) => server);
  return servers.map((server) => {
    const { name, source, state, reason, catalog } = server;
    const total = (bucket: 'resident' | 'onDemand'): number | null => (catalog ? sum(itemsByServer.get(name) ?? [], (item) => item[bucket]) : null);
    const reported = {
      name,
      file: show(source.file),
      line: source.span.line,
      state,
      reason,
      tools: catalog?.tools.length ?? null,
      resident: total('resident'),
      onDemand: total('onDemand'),
      measuredAt: catalog?.measuredAt,
      measurable: !server.off,
    };
    return { server, reported };
  });
}

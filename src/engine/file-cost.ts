import { t } from '@vscode/l10n';
import type { Item, Scan } from '../budget/scan';
import type { Workspace } from '../fixes/fix';
import { sum } from '../formats/values';
import { isEstimated } from './build-report';
import type { FileCost } from './report';

/** What a skill, instruction file or subagent costs with its unsaved changes, on the first host in use that reads it. */
export function fileCostOf(file: string, edited: Workspace, saved: Workspace): FileCost | undefined {
  const { files } = edited;
  const real = files.realPath(file);
  const itemsOf = (scan: Scan): Item[] => scan.itemsWhere(({ source, server }) => source !== undefined && server === undefined && files.realPath(source.file) === real);
  for (const session of edited.inUse) {
    const now = edited.scan(session);
    const before = saved.scan(saved.sessions[edited.sessions.indexOf(session)]!);
    const [own, ownBefore] = [itemsOf(now), itemsOf(before)];
    const why = own[0]?.why ?? now.skills.find(({ source }) => files.realPath(source.file) === real)?.reason;
    if (why === undefined && ownBefore.length === 0) continue;
    const total = (items: readonly Item[], bucket: 'resident' | 'onDemand'): number => sum(items, (item) => item[bucket]);
    const [resident, onDemand] = [total(own, 'resident'), total(own, 'onDemand')];
    return {
      hostLabel: session.host.label,
      estimated: isEstimated(now),
      resident,
      onDemand,
      change: { resident: resident - total(ownBefore, 'resident'), onDemand: onDemand - total(ownBefore, 'onDemand'), total: now.totals.resident - before.totals.resident },
      why: why ?? t`As it is now, the host does not load it.`,
    };
  }
  return undefined;
}

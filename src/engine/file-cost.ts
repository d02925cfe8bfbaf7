import { t } from '@vscode/l10n';
import type { Item, Scan } from '../budget/scan';
import type { Workspace } from '../fixes/fix';
import { rememberByObject } from '../formats/remember';
import { sum } from '../formats/values';
import { isEstimated } from './build-report';
import type { FileCost } from './report';

/** What a skill, instruction file or subagent costs with its unsaved changes, on the first host in use that reads it. */
export function fileCostOf(file: string, edited: Workspace, saved: Workspace): FileCost | undefined {
  const real = edited.files.realPath(file);
  for (const session of edited.inUse) {
    const now = edited.scan(session);
    const before = saved.scan(saved.sessions[edited.sessions.indexOf(session)]!);
    const [own, ownBefore] = [itemsOf(now, real), itemsOf(before, real)];
    const why = own[0]?.why ?? reasonFor(now, real);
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

const itemsOf = rememberByObject((scan: Scan, real: string): Item[] => {
  const paths = scan.seen.pathsTo(real);
  return paths.length === 0 ? [] : scan.itemsWhere(({ source, server }) => server === undefined && source !== undefined && paths.includes(source.file));
});

function reasonFor({ seen, skills }: Scan, real: string): string | undefined {
  const paths = seen.pathsTo(real);
  return paths.length === 0 ? undefined : skills.find(({ source }) => paths.includes(source.file))?.reason;
}

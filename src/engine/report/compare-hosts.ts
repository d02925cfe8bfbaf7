import { t } from '@vscode/l10n';
import type { Scan } from '../../budget/scan';
import type { Workspace } from '../../budget/workspace';
import { isInside } from '../../files/files';
import { groupBy, sum } from '../../formats/values';
import { shortPath } from '../../hosts/common/reader';
import { skillsAndCommands } from '../../hosts/kinds';
import { isListed } from '../../hosts/kinds/skill';
import { HOSTS } from '../../hosts/registry';
import { counterFor } from '../../tokens/counter';
import type { Tokenizer } from '../../tokens/tokenizers';
import { isComplete, isEstimated, reportUnread, uncountedServers } from './build-report';
import { builtInLabels, groupsOf } from './groups';
import type { CostRow, HostComparison, ReportItem } from './report';
import { reportItem, unmeasuredHooks } from './report-items';
import { ownResident } from './wording';

/**
 * What this workspace's files cost on each host, between the most and the least
 * that the selected host's set-up could cost.
 */
export function compareHosts(workspace: Workspace): HostComparison {
  const { selected, sessions, detection } = workspace;
  const sent = workspace
    .scan(selected)
    .items.flatMap(({ source, resident }) => (source && resident > 0 ? source.file : []));
  const files = [...new Set(sent)].filter((file) => isInside(selected.place.roots[0], file));
  const hosts = HOSTS.map((host) => {
    const own = sessions.filter((session) => session.host === host);
    const session = own.find(({ place }) => place.roots[0] === selected.place.roots[0]) ?? own[0]!;
    const scan = workspace.scan(session);
    const read = new Set([...scan.seen].map((file) => workspace.files.realPath(file)));
    const added = addedItems(scan);
    const byKind = groupBy(added, ({ kind }) => kind);
    return {
      id: host.id,
      label: host.label,
      model: scan.model.id,
      checkedAgainst: host.checkedAgainst ?? null,
      inUse: detection.evident.includes(host),
      estimated: isEstimated(scan),
      complete: isComplete(scan),
      unread: reportUnread(scan, (file) => shortPath(selected.place, file)),
      unmeasured: [...uncountedServers(scan), ...unmeasuredHooks(scan, String)].map(({ name }) => name),
      toolSearch: scan.defersTools,
      tools: scan.items.filter(({ kind }) => kind === 'tool').length,
      skills: skillsAndCommands(scan.entries).filter(isListed).length,
      baseline: scan.totals.baseline,
      added: ownResident(scan),
      tokenizer: scan.tokenizer,
      kinds: [...byKind].map(([kind, items]) => ({ kind, resident: sum(items, ({ resident }) => resident) })),
      rows: rowsOf(added),
      ownRows: ownRowsOf(scan),
      skipped:
        session === selected
          ? []
          : files
              .filter((file) => !read.has(workspace.files.realPath(file)))
              .map((file) => shortPath(selected.place, file)),
    };
  });
  const eager = workspace.scan(
    { ...selected, overrides: { ...selected.overrides, toolSearch: false } },
    workspace.files,
  );
  const items = addedItems(eager);
  const ceilingRows = rowsOf(items.map((item) => ({ ...item, resident: item.resident + item.onDemand })));
  const floorRows = floorRowsOf(items, eager.tokenizer);
  const totalOf = (rows: CostRow[]): number => sum(rows, ({ tokens }) => tokens);
  return { hosts, ceiling: totalOf(ceilingRows), floor: totalOf(floorRows), ceilingRows, floorRows };
}

function addedItems(scan: Scan): ReportItem[] {
  return scan.items.filter(({ kind }) => kind !== 'baseline').map((item) => reportItem(item, scan, String));
}

/** A plugin's row takes the kind of its largest item. */
function rowsOf(items: readonly ReportItem[]): CostRow[] {
  return groupsOf(items, 'resident')
    .filter(({ tokens }) => tokens > 0)
    .map(({ label, tokens, items: [largest] }) => ({ label, kind: largest!.kind, tokens }));
}

function ownRowsOf(scan: Scan): CostRow[] {
  const own = scan.items.filter(({ kind }) => kind === 'baseline');
  const parts = own.flatMap((item) => reportItem(item, scan, String).parts ?? []);
  return [...groupBy(parts, ({ kind }) => kind)].map(([kind, ofKind]) => ({
    label: builtInLabels()[kind],
    kind: 'baseline',
    tokens: sum(ofKind, ({ resident }) => resident),
  }));
}

function floorRowsOf(items: readonly ReportItem[], tokenizer: Tokenizer): CostRow[] {
  const names = items
    .filter(({ kind }) => kind === 'tool' || kind === 'skill' || kind === 'subagent')
    .map(({ name }) => `${name}\n`);
  const tokens = counterFor(tokenizer)(names.join(''));
  const files = rowsOf(items.filter(({ kind }) => kind === 'instructions'));
  return tokens === 0 ? files : [...files, { label: t`Names of tools, skills and subagents`, kind: 'tool', tokens }];
}

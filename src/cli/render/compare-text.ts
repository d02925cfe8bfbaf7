import type { Comparison } from '../../engine/conversations/conversation-report';
import { reuseWarning, verdictLabel, verdictRule } from '../../engine/conversations/conversation-wording';
import { exact } from '../../engine/report/wording';
import { usageCell } from './conversation-text';
import { type Line, styled } from './output';
import { table } from './table';

export function compareLines({ groups, all, costlier, reused }: Comparison): Line[] {
  const rows = [...(groups.length > 1 ? groups : []), all].map((row) => [
    row.group,
    row.runs,
    row.before,
    row.after,
    `${row.saving.toFixed(1)}%`,
    row.costlier,
    usageCell(row.chainBefore),
    usageCell(row.chainAfter),
    verdictLabel(row.verdict),
  ]);
  return [
    styled('bold', 'Mean growth of the main context'),
    ...table(
      ['Group', 'Runs', 'Before', 'After', 'Saving', 'Cost more', 'Chain before', 'Chain after', 'Verdict'],
      rows,
    ),
    ...(costlier.length > 0
      ? [
          '',
          styled('bold', 'Runs that cost more'),
          ...costlier.map(
            ({ before, after, group }) =>
              `  ${before.id} → ${after.id} (${group}): ${exact(before.growth)} → ${exact(after.growth)}`,
          ),
        ]
      : []),
    '',
    ...(reused.length > 0 ? [styled('yellow', `${reuseWarning()} Used again: ${reused.join(', ')}.`)] : []),
    styled('dim', verdictRule()),
  ];
}

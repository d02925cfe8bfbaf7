import type { HostComparison, Report, ReportFinding } from '../../engine/report/report';
import {
  ageOf,
  ago,
  caveatsOf,
  compact,
  counted,
  exact,
  firstOfEachRule,
  lackOf,
  ownResident,
  percent,
  reasonsToVerify,
  roughly,
  stateLabel,
  transientLabels,
  unknownServers,
  unreadNote,
  verdictOf,
} from '../../engine/report/wording';
import { publishesNote } from '../../engine/subject/wording';
import { groupBy, sum } from '../../formats/values';
import { bucketLines, heading, NAME_WIDTH, row } from './bucket-text';
import { offerLines } from './offer-text';
import { type Line, styled } from './output';
import { ownCommand } from './own-command';
import { folderLines } from './places-text';
import { packageSections, serverSections } from './subject-text';

const MOST_OF_ONE_RULE = 5;

/** `sessionWords` are the arguments that chose the workspace and the model, which each suggested command repeats. */
export function reportLines(report: Report, listsAll: boolean, sessionWords: readonly string[]): Line[] {
  const sections = [
    ...(subjectSections(report, listsAll) ?? workspaceSections(report, listsAll, sessionWords)),
    findingLines(report, listsAll, sessionWords),
    caveatsOf(report).map((caveat) => styled('dim', caveat)),
  ];
  return sections.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}

function workspaceSections(report: Report, listsAll: boolean, sessionWords: readonly string[]): Line[][] {
  return [
    summaryLines(report, sessionWords),
    bucketLines(report, 'resident', listsAll),
    bucketLines(report, 'onDemand', listsAll),
    transientLines(report),
    serverLines(report),
    report.folders ? folderLines(report.folders, listsAll) : [],
  ];
}

function subjectSections(report: Report, listsAll: boolean): Line[][] | undefined {
  if (report.server) return serverSections(report.server, listsAll);
  if (!report.package) return undefined;
  const { hostLabel, model, complete } = report;
  const total = `${complete ? '' : 'at least '}${roughly(report)}${exact(ownResident(report))} resident tokens`;
  const hooks = report.unmeasuredHooks?.length ? ['Its hooks are not counted, since only the host runs them.'] : [];
  const lacks = [...hooks, measuringHint(unknownServers(report)).trim()].filter(Boolean);
  return [
    ...packageSections(report.package, listsAll),
    [[styled('bold', `${hostLabel} · ${model}`), `: ${total} with all of it installed`], ...lacks],
    listsAll ? bucketLines(report, 'resident', true) : [],
    serverLines(report),
  ];
}

export function comparisonLines({ hosts, ceiling, floor }: HostComparison, hostLabel: string): Line[] {
  const scale = Math.max(1, floor, ...hosts.map(({ added }) => added));
  const label = ({ label: name, model, complete, checkedAgainst }: HostComparison['hosts'][number]): string =>
    `  ${name}, ${model}${complete ? '' : ' (incomplete)'}${checkedAgainst ? '' : ' *'}`;
  return [
    [
      styled('bold', 'Hosts'),
      styled('dim', '  resident tokens that this workspace adds; * was not checked against a real request'),
    ],
    ...hosts
      .toSorted((a, b) => b.added - a.added)
      .flatMap((host) => [
        row(label(host), host.added, scale),
        ...(host.complete ? [] : [styled('dim', `    ${lackOf(host)}`)]),
      ]),
    styled(
      'dim',
      `  ${hostLabel}’s set-up would add ${exact(ceiling)} with everything loaded, and ${exact(floor)} with names only.`,
    ),
  ];
}

function summaryLines(report: Report, sessionWords: readonly string[]): Line[] {
  const { hostLabel, model, totals, window, unread = [] } = report;
  const unknown = unknownServers(report);
  const reasons = reasonsToVerify(report);
  const share = report.capture?.isWindowAssumed
    ? '; --window gives their share of a window'
    : `, ${percent(totals.resident, window)} of a ${compact(window)} window`;
  return [
    styled('bold', `${hostLabel} · ${model}`),
    ...(report.capture ? [] : [verdictOf(report).text]),
    `${roughly(report)}${exact(totals.resident)} tokens resident${share}`,
    ...(report.capture ? [] : [budgetLine(report)]),
    ...(unknown.length > 0
      ? [styled('yellow', `Incomplete: ${counted(unknown.length, 'server')} not counted.${measuringHint(unknown)}`)]
      : []),
    ...unread.map((own) => styled('yellow', `Incomplete: ${unreadNote(own)}`)),
    ...reasons.map((reason) => styled('yellow', reason)),
    ...(reasons.length > 0
      ? [`“${ownCommand('verify', ...sessionWords, '--host', report.host)}” asks the host itself.`]
      : []),
    ...(report.publishes ? [`${publishesNote(report.publishes)} Add --package to see what installing costs.`] : []),
  ];
}

function budgetLine(report: Report): Line {
  const { budget, unread = [], unmeasuredHooks = [] } = report;
  const own = ownResident(report);
  const isLowerBound = unread.length + unmeasuredHooks.length > 0;
  const share = `${isLowerBound ? 'At least ' : ''}${roughly(report)}${exact(own)} of them are yours`;
  if (own > budget) return styled('red', `${share}, ${exact(own - budget)} over the budget of ${exact(budget)}`);
  return styled(isLowerBound ? 'yellow' : 'green', `${share}, within the budget of ${exact(budget)}`);
}

function measuringHint(unknown: Report['servers']): string {
  if (unknown.some(({ state, measurable }) => state === 'unmeasured' && measurable))
    return ' Add --probe to start them and list their tools.';
  return unknown.some(({ state }) => state === 'needs-sign-in') ? ' Add --sign-in, or use import-tools.' : '';
}

function transientLines({ conversation, totals, capture, hostLabel }: Report): Line[] {
  if (!conversation)
    return [
      [
        styled('bold', 'Transient'),
        styled('dim', `  no transcript of a conversation with ${hostLabel} in this workspace`),
      ],
    ];
  const total = totals.transient ?? 0;
  return [
    heading(
      'Transient',
      capture ? 'history and tool results' : `${conversation.hostLabel}, ${ago(conversation.updatedAt)}`,
      total,
    ),
    ...[...groupBy(conversation.parts, ({ part }) => part)].map(([part, parts]) =>
      row(
        `  ${transientLabels()[part]}`,
        sum(parts, ({ tokens }) => tokens),
        total,
      ),
    ),
    ...(conversation.skippedLines > 0
      ? [styled('yellow', `  ${counted(conversation.skippedLines, 'damaged line')} skipped`)]
      : []),
  ];
}

function serverLines({ servers, capture }: Report): Line[] {
  const width = Math.min(Math.max(...servers.map(({ name }) => name.length)), NAME_WIDTH);
  const lines = servers.map((server): Line => {
    const { name, state, tools, reason, measurable } = server;
    const isExplainedByHint = state === 'unmeasured' && measurable;
    const status =
      tools === null ? stateLabel(state) : `${counted(tools, 'tool')}${capture ? '' : `, ${ageOf(server)}`}`;
    return [
      `  ${name.padEnd(width)}  `,
      state === 'failed' ? styled('red', status) : status,
      styled('dim', reason && !isExplainedByHint ? `  ${reason}` : ''),
    ];
  });
  return lines.length > 0 ? [styled('bold', 'Servers'), ...lines] : [];
}

function findingLines({ findings, host }: Report, listsAll: boolean, sessionWords: readonly string[]): Line[] {
  if (findings.length === 0) return [];
  const colours = { error: 'red', warning: 'yellow', info: 'cyan' } as const;
  const linesOf = ({ severity, file, line, message, rule, fixes }: ReportFinding): Line[] => [
    ['  ', styled(colours[severity], severity), `  ${file}:${line}`, styled('dim', `  ${rule}`)],
    `    ${message}`,
    ...fixes.flatMap((fix) => offerLines(fix, [...sessionWords, '--host', host], '    ')),
  ];
  const { shown, hidden } = firstOfEachRule(findings, listsAll ? Infinity : MOST_OF_ONE_RULE);
  return [
    styled('bold', 'Findings'),
    ...shown.flatMap(linesOf),
    ...hidden.map(([rule, count]) => styled('dim', `  …and ${count} more of ${rule}; --all lists them.`)),
  ];
}

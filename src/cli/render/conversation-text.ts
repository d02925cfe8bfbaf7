import type {
  ConversationDetail,
  ConversationSummary,
  Usage,
  Use,
} from '../../engine/conversations/conversation-report';
import {
  type Band,
  bandLabels,
  bandTokens,
  conversationNotes,
  delegationLabel,
  describedTimeline,
  ledgerSummary,
  tokensUsed,
  usageFigure,
  useLabel,
  useSummary,
} from '../../engine/conversations/conversation-wording';
import { ago, counted, exact, roughly } from '../../engine/report/wording';
import { sum } from '../../formats/values';
import { HOOK_DIALECTS } from '../../hosts/hook-dialects';
import { type Line, styled } from './output';
import { folderWords, ownCommand } from './own-command';
import { type Cell, table } from './table';

const MOST_ROWS = 20;

export function listLines(conversations: readonly ConversationSummary[], hasNotices: boolean): Line[] {
  if (conversations.length === 0)
    return [
      hasNotices ? 'No conversation of this workspace could be read.' : 'This workspace has no conversation yet.',
    ];
  const rows = conversations.map((each) => [
    each.id,
    each.hostLabel,
    localTime(each.startedAt),
    ago(each.updatedAt),
    usageCell(each.requests, each),
    usageCell(each.inputTokens, each),
    usageCell(each.outputTokens, each),
    each.subagents,
    usageCell(each.chain.inputTokens, each.chain),
  ]);
  return [
    ...table(['Id', 'Host', 'Started', 'Updated', 'Requests', 'Input', 'Output', 'Subagents', 'Input with them'], rows),
    ...skippedNotice(sum(conversations, ({ skippedLines }) => skippedLines)),
    '',
    ...(conversations.some(({ chain }) => chain.usageLogged !== 'all')
      ? [styled('dim', '– is usage that the host did not log, and + marks a lower bound.')]
      : []),
    styled('dim', 'Usage is as the hosts reported it. --show ID gives one conversation in detail.'),
  ];
}

export function detailLines(conversation: ConversationDetail, folder: string): Line[] {
  const shaping = ownCommand('fix', ...folderWords(folder), '--host', conversation.host, '--apply', 'shape-results');
  const timeline = describedTimeline(conversation);
  const bands = Object.keys(bandLabels()) as Band[];
  const { id, hostLabel, model, startedAt, subagents, largestResults, loaded, ledger, advice } = conversation;
  const { requests, inputTokens, outputTokens } = conversation;
  const section = (title: string, lines: Line[]): Line[] =>
    lines.length > 0 ? ['', styled('bold', title), ...lines] : [];
  const stride = Math.ceil(timeline.length / MOST_ROWS);
  const points = timeline.flatMap((point, index) => {
    const marks = [
      ...(point.followsCompaction ? ['after a compaction'] : []),
      ...point.delegations.map((name) => `starts ${name}`),
    ];
    const isShown = index % stride === 0 || index === timeline.length - 1 || marks.length > 0;
    return isShown
      ? [
          [
            index + 1,
            point.input,
            ...bands.map((band) => usageCell(bandTokens(point, band))),
            [...marks, ...(point.isScaled ? ['scaled'] : [])].join(', '),
          ],
        ]
      : [];
  });
  const delegations = ledger.map((row) => [
    delegationLabel(row),
    row.promptTokens,
    usageCell(row.requests, row),
    usageCell(tokensUsed(row), row),
    row.reportTokens,
    row.mainContextSaved,
  ]);
  return [
    styled(
      'bold',
      [hostLabel, model, localTime(startedAt), subagents > 0 && counted(subagents, 'subagent')]
        .filter(Boolean)
        .join(' · '),
    ),
    styled('dim', id),
    ...(requests === null
      ? []
      : [
          `${counted(requests, 'request')}, ${usageFigure(inputTokens, conversation)} input and ${usageFigure(outputTokens, conversation)} output tokens, as reported`,
        ]),
    ...conversationNotes(conversation).map((note) => styled('yellow', note)),
    ...skippedNotice(conversation.skippedLines),
    ...section(
      `Context at each request${conversation.estimated ? ' (the split is an estimate)' : ''}`,
      points.length > 0 ? table(['Request', 'Total', ...Object.values(bandLabels()), ''], points) : [],
    ),
    ...section(
      'Largest tool results',
      largestResults.length > 0
        ? table(
            [`${roughly(conversation)}Tokens`, 'Request', 'Tool', 'Server'],
            largestResults.map((row) => [row.tokens, row.step, row.tool, row.server ?? '']),
          )
        : [],
    ),
    ...section('Loaded', [
      ...(loaded.skills.length > 0 ? [`  Skills: ${loaded.skills.join(', ')}`] : []),
      ...(loaded.tools.length > 0 ? [`  Deferred tools: ${loaded.tools.join(', ')}`] : []),
    ]),
    ...section(
      'Subagents',
      ledger.length > 0
        ? [
            ...table(
              ['Name', 'Went in', 'Requests', 'Burned', 'Came back', 'Main context saved (estimate)'],
              delegations,
            ),
            `  ${ledgerSummary(conversation)}`,
          ]
        : [],
    ),
    ...section(
      'Advice',
      advice.flatMap(({ kind, message, evidence }) => [
        `  ${message}`,
        styled('dim', `    ${evidence}`),
        ...(kind === 'large-results' && HOOK_DIALECTS[conversation.host]?.results
          ? [`    → Shorten them with a hook: ${shaping}`]
          : []),
      ]),
    ),
  ];
}

export function useLines(use: Use, listsAll: boolean): Line[] {
  const sorted = use.rows
    .filter(({ kind }) => listsAll || kind !== 'tool')
    .sort((a, b) => Math.sign(a.calls) - Math.sign(b.calls) || b.resident - a.resident);
  const rows = sorted
    .slice(0, listsAll ? Infinity : MOST_ROWS)
    .map(({ kind, server, name, resident, calls, verdict }) => [
      kind,
      server ? `${server}: ${name}` : name,
      resident,
      calls,
      useLabel(verdict),
    ]);
  const rest = use.rows.length - rows.length;
  return [
    useSummary(use),
    ...use.notices.map((notice) => styled('yellow', notice)),
    '',
    ...table(['Kind', 'Name', 'Resident', 'Calls', ''], rows),
    ...(rest > 0 ? [styled('dim', `  …and ${exact(rest)} more; --all lists them.`)] : []),
  ];
}

export function usageCell(figure: number | null, usage?: Usage): Cell {
  return { figure: usageFigure(figure, usage) };
}

/** Such as 2026-03-09 14:05, which is how Swedish writes it. */
function localTime(time: number): string {
  return new Date(time).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
}

function skippedNotice(count: number): Line[] {
  return count > 0 ? [styled('yellow', `${counted(count, 'damaged line')} skipped.`)] : [];
}

/** A title is the user's own words, and output may be shared, so it is left out. */
export function withoutTitle<T extends { title?: string }>(conversation: T): T {
  return { ...conversation, title: undefined };
}

/** For a file or a program, which gets none of a conversation's words. */
export function withoutCaptions(conversation: ConversationDetail): ConversationDetail {
  const ledger = conversation.ledger.map((row) => ({ ...row, description: undefined }));
  return withoutTitle({ ...conversation, ledger });
}

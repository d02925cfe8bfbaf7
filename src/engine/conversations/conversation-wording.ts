// As wording.ts, for conversations.
import { t } from '@vscode/l10n';
import type { ConversationDetail, GroupResult, LedgerRow, Point, Usage, Use, UseRow } from './conversation-report';
import { attachmentNotes, counted, exact, paragraphOf } from '../report/wording';

export type Band = 'system' | 'tools' | 'history' | 'results' | 'unattributed';

export function bandLabels(): Record<Band, string> {
  return {
    system: t`System prompt`,
    tools: t`Tool definitions`,
    history: t`History`,
    results: t`Tool results`,
    unattributed: t`Unattributed`,
  };
}

/** Every request has a system prompt and tools, so where the log shows none, they are among the unattributed. */
export function bandTokens(point: Point, band: Band): number | null {
  const isAlwaysSent = band === 'system' || band === 'tools';
  return isAlwaysSent && point[band] === 0 ? null : point[band];
}

export function delegationLabel({ name, description }: LedgerRow): string {
  return description ? t`${name} (${description})` : name;
}

/** The timeline, with each delegation's description beside its name. */
export function describedTimeline({ timeline, ledger }: ConversationDetail): Point[] {
  return timeline.map((point, index) => {
    if (point.delegations.length === 0) return point;
    const started = ledger.filter(({ step }) => step === index + 1);
    // A subagent that is resumed has its row where it was first started.
    return started.length === point.delegations.length
      ? { ...point, delegations: started.map(delegationLabel) }
      : point;
  });
}

export function useLabel(verdict: UseRow['verdict']): string {
  return {
    used: '',
    'never-used': t`never used`,
    'too-few-conversations': t`no calls yet`,
    'description-dropped': t`not described to the model`,
    'maybe-renamed': t`may have been used under another name`,
    'not-logged': t`the logs may not show its use`,
  }[verdict];
}

export function verdictLabel(verdict: GroupResult['verdict']): string {
  return { adopt: t`Adopt`, reject: t`Do not adopt`, 'too-few-runs': t`Too few runs` }[verdict];
}

export function verdictRule(): string {
  return t`A change is adopted after at least 5 paired runs, if it saves on average and at most 20% of the runs cost more.`;
}

export function reuseWarning(): string {
  return t`A conversation is in several pairs, so those runs are not independent, and the verdict is less sure than it looks.`;
}

export function tokensUsed({ inputTokens, outputTokens }: Usage): number | null {
  return inputTokens === null ? null : inputTokens + (outputTokens ?? 0);
}

/** A dash for what was not logged, and a plus after a lower bound. */
export function usageFigure(figure: number | null, usage?: Usage): string {
  if (figure === null) return '–';
  return usage?.usageLogged === 'part' ? `${exact(figure)}+` : exact(figure);
}

/** What a reader must know to trust a conversation's figures. */
export function conversationNotes({ usageLogged, requests, timeline, attachments }: ConversationDetail): string[] {
  return [
    ...(usageLogged === 'none'
      ? [t`The host has logged no usage for this conversation. Some releases log it only when they exit.`]
      : []),
    ...(usageLogged === 'part'
      ? [t`The host has logged only part of the usage, so the figures are a lower bound.`]
      : []),
    ...((requests ?? 0) > timeline.length
      ? [t`The host logged usage as a sum, so the size of each request is not known.`]
      : []),
    ...(timeline.some((point) => bandTokens(point, 'system') === null || bandTokens(point, 'tools') === null)
      ? [t`The host does not log all that it sends. What it leaves out is shown as unattributed.`]
      : []),
    ...attachmentNotes(attachments),
  ];
}

/** A subagent saves the main context and usually costs more in all, so neither figure is ever given alone. */
export function ledgerSummary(conversation: ConversationDetail): string {
  const { ledger, chain } = conversation;
  const saved = ledger.reduce((total, { mainContextSaved }) => total + mainContextSaved, 0);
  const amount = counted(Math.abs(saved), 'token');
  const effect =
    saved < 0
      ? t`Delegating added an estimated ${amount} to the main context.`
      : t`Delegating kept an estimated ${amount} out of the main context.`;
  const inAll = usageFigure(tokensUsed(chain), chain);
  const inMain = usageFigure(tokensUsed(conversation), conversation);
  const whole =
    chain.usageLogged === 'none'
      ? t`The host has not logged what the whole chain took.`
      : t`The whole chain took ${inAll} tokens, ${inMain} of them in the main context.`;
  return paragraphOf([effect, whole]);
}

export function useSummary({ conversations, days, enough }: Use): string {
  const period = t`Calls in ${counted(conversations, 'conversation')} over the last ${days} days.`;
  const caution = t`It takes ${enough} to say that something is never used.`;
  return conversations < enough ? paragraphOf([period, caution]) : period;
}

/** A few words beside a thing that could be switched off. Empty where conversations say nothing. */
export function useLine(row: UseRow | undefined, conversations: number): string {
  if (!row || conversations === 0) return '';
  const period = counted(conversations, 'conversation');
  if (row.calls > 0) return t`used ${counted(row.calls, 'time')} in ${period}`;
  return row.verdict === 'never-used' || row.verdict === 'too-few-conversations' ? t`not used in ${period}` : '';
}

// As wording.ts, for conversations.
import type { ConversationDetail, GroupResult, Use, UseRow } from './conversation-report';
import { counted, exact } from './wording';

export const BAND_LABELS = { system: 'System prompt', tools: 'Tool definitions', history: 'History', results: 'Tool results', unattributed: 'Unattributed' } as const;

export const USE_LABELS: Record<UseRow['verdict'], string> = {
  used: '',
  'never-used': 'never used',
  'too-few-conversations': 'no calls yet',
  'description-dropped': 'not described to the model',
};

export const VERDICTS: Record<GroupResult['verdict'], string> = { adopt: 'Adopt', reject: 'Do not adopt', 'too-few-runs': 'Too few runs' };

export const VERDICT_RULE = 'A change is adopted after at least 5 paired runs, if it saves on average and at most 20% of the runs cost more.';

/** A subagent saves the main context and usually costs more in all, so neither figure is ever given alone. */
export function ledgerSummary({ ledger, chain, inputTokens, outputTokens }: ConversationDetail): string {
  const saved = ledger.reduce((total, { mainContextSaved }) => total + mainContextSaved, 0);
  const effect = saved < 0 ? `added an estimated ${counted(-saved, 'token')} to` : `kept an estimated ${counted(saved, 'token')} out of`;
  return `Delegating ${effect} the main context. The whole chain took ${exact(chain.inputTokens + chain.outputTokens)} tokens, ${exact(inputTokens + outputTokens)} of them in the main context.`;
}

export function useSummary({ conversations, days, enough }: Use): string {
  return `Calls in ${counted(conversations, 'conversation')} over the last ${days} days.${conversations < enough ? ` It takes ${enough} to say that something is never used.` : ''}`;
}

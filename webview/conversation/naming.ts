import { t } from '@vscode/l10n';
import type { ConversationSummary } from '../../src/engine/conversations/conversation-report';
import { ago, compact, counted } from '../../src/engine/report/wording';

/** An id says nothing to a reader, so a conversation without a prompt goes by when it began. */
export function titleOf(conversation: ConversationSummary): string {
  return conversation.title || startOf(conversation);
}

export function startOf({ startedAt, updatedAt }: ConversationSummary): string {
  return new Date(startedAt || updatedAt).toLocaleString(document.documentElement.lang, {
    dateStyle: 'medium',
    timeStyle: 'short',
  });
}

/** For a list to choose from. */
export function labelOf(conversation: ConversationSummary): string {
  const { hostLabel, updatedAt, requests, inputTokens, subagents } = conversation;
  const facts = [
    hostLabel,
    requests === null ? t`usage not logged` : counted(requests, 'request'),
    inputTokens !== null && t`${compact(inputTokens)} input`,
    subagents > 0 && counted(subagents, 'subagent'),
    ago(updatedAt),
  ];
  return `${titleOf(conversation)} · ${facts.filter(Boolean).join(t`, `)}`;
}

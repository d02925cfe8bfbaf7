import { sum } from '../formats/values';
import type { Conversation, Subagent } from './conversation';
import type { Call } from './thread';
import { type Usage, usageOf } from './timeline';

/** One delegation. Its usage is what the child burned, as the host reported it. */
export interface LedgerRow extends Usage {
  name: string;
  /** The parent's request that started it, from 1. Null when the log does not link the two. */
  step: number | null;
  /** What went in, and what came back. */
  promptTokens: number;
  reportTokens: number;
  toolCalls: number;
  resultTokens: number;
  /** An estimate: what the child's work would have added to the main context, less the prompt and the report. Negative when delegating added more. */
  mainContextSaved: number;
}

export interface Delegation {
  row: LedgerRow;
  subagent: Subagent;
  /** The call that started it, where the main context made it. */
  call?: Call;
}

export function delegationsOf(conversation: Conversation): Delegation[] {
  return [...conversation.subagents.values()].map((subagent) => {
    const { thread, callId = '', name = 'subagent' } = subagent;
    const call = conversation.threads.find(({ calls }) => calls.has(callId))?.calls.get(callId);
    const calls = [...thread.calls.values()];
    const promptTokens = call?.inputTokens ?? thread.firstPromptTokens;
    // A subagent in the background answers its call at once, and reports later.
    const reportTokens = Math.max(call?.resultTokens ?? 0, thread.lastReplyTokens);
    const work = thread.growth - thread.firstPromptTokens - thread.lastReplyTokens;
    const own = conversation.main.calls.get(callId);
    const row = { name, step: own?.step ?? null, promptTokens, reportTokens, ...usageOf([thread]), toolCalls: calls.length, resultTokens: sum(calls, ({ resultTokens }) => resultTokens) };
    return { row: { ...row, mainContextSaved: work - promptTokens - reportTokens }, subagent, call: own };
  });
}

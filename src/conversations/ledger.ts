import { t } from '@vscode/l10n';
import { sum } from '../formats/values';
import type { Call } from './call';
import type { Conversation, Subagent } from './conversation';
import { type Usage, usageOf } from './usage';

/** One delegation. Its usage is what the subagent used, as the host reported it. */
export interface LedgerRow extends Usage {
  name: string;
  /** What the agent called the task. It is left out of JSON and of a saved report. */
  description?: string;
  /** The parent's request that started it, from 1. Null when the log does not link the two. */
  step: number | null;
  /** What went in, and what came back. */
  promptTokens: number;
  reportTokens: number;
  toolCalls: number;
  resultTokens: number;
  /**
   * An estimate: what the child's work would have added to the main context, less the prompt and the report.
   * Negative when delegating added more.
   */
  mainContextSaved: number;
}

export interface Delegation {
  row: LedgerRow;
  subagent: Subagent;
  /** The main context's calls that started or resumed it. */
  calls: Call[];
  /** What the child added to its own context between its prompt and its report. */
  work: number;
  isRunning: boolean;
}

export function delegationsOf({ main, threads, subagents }: Conversation): Delegation[] {
  const allCalls = new Map(threads.toReversed().flatMap(({ callsById }) => [...callsById]));
  return [...subagents.values()].map((subagent) => {
    const { thread, callIds, name = t`subagent` } = subagent;
    const starting = [...callIds].flatMap((callId) => allCalls.get(callId) ?? []);
    const isRunning = starting.at(-1)?.resultTokens === 0;
    const promptTokens = sum(starting, ({ inputTokens }) => inputTokens) || thread.firstPromptTokens;
    // A subagent in the background answers its call at once, and reports later.
    const reportTokens = Math.max(
      sum(starting, ({ resultTokens }) => resultTokens),
      isRunning ? 0 : thread.lastReplyTokens,
    );
    const work = thread.growth - thread.firstPromptTokens - thread.lastReplyTokens;
    const calls = starting.filter((call) => main.callsById.get(call.callId) === call);
    const usage = {
      ...usageOf([thread]),
      toolCalls: thread.calls.length,
      resultTokens: sum(thread.calls, ({ resultTokens }) => resultTokens),
    };
    return {
      row: {
        name,
        description: starting[0]?.description,
        step: calls[0]?.step ?? null,
        promptTokens,
        reportTokens,
        ...usage,
        mainContextSaved: work - promptTokens - reportTokens,
      },
      subagent,
      calls,
      work,
      isRunning,
    };
  });
}

// What the engine tells about conversations. Like `Report`, these are also the CLI's JSON.
// None holds any message text but `title` and a delegation's `description`.
import type { AttachmentCounts, TransientPart } from '../../conversations/live-context';
import type { Task } from '../../budget/task-cost';
import type { Advice } from '../../conversations/advice';
import type { Comparison, GroupResult } from '../../conversations/compare';
import type { LedgerRow } from '../../conversations/ledger';
import type { Point } from '../../conversations/timeline';
import type { Usage } from '../../conversations/usage';
import type { Use, UseRow } from '../../budget/use';

export type { Advice, Comparison, GroupResult, LedgerRow, Point, Usage, Use, UseRow };

/** The top-level usage is the main context's, as reported, with cached tokens in the input. */
export interface ConversationSummary extends Usage {
  id: string;
  host: string;
  hostLabel: string;
  model: string | null;
  /** Only in the editor's picker. */
  title?: string;
  startedAt: number;
  updatedAt: number;
  subagents: number;
  /** With its subagents. */
  chain: Usage;
  skippedLines: number;
}

export interface ConversationList {
  /** Newest first. */
  conversations: ConversationSummary[];
  /** Which conversations, or whose usage, could not be read. */
  notices: string[];
}

export interface ConversationDetail extends ConversationSummary {
  /** Whether the bands and the sizes of results are estimates for this model. Usage never is. */
  estimated: boolean;
  /** In the main context. */
  attachments: AttachmentCounts;
  timeline: Point[];
  largestResults: { tool: string; server: string | null; tokens: number; step: number }[];
  loaded: { skills: string[]; tools: string[] };
  ledger: LedgerRow[];
  advice: Advice[];
}

export interface Pair {
  before: string;
  after: string;
  group?: string;
}

/** A typical task, from the medians of recent conversations, or stated defaults where there are none. */
export interface TaskSeed extends Pick<Task, 'requests' | 'turnTokens' | 'resultTokens'> {
  conversations: number;
}

/** The selected host's newest conversation, as `scan` reports it. */
export interface ReportConversation {
  host: string;
  hostLabel: string;
  file: string;
  updatedAt: number;
  skippedLines: number;
  parts: { part: TransientPart; name: string; tokens: number }[];
  attachments: AttachmentCounts;
  /** The reported size of its first request, without what the user typed. */
  firstRequest?: number;
  /**
   * The whole context after the last request, as the host reported it.
   * From a compaction until the next request it is an estimate.
   */
  live?: { tokens: number; window: number; isEstimated: boolean };
}

import { HINT } from '../hooks/marks';
import type { HookOutput } from '../budget/hooks';
import { digest } from '../files/private-store';
import type { Host } from '../hosts/host';
import type { TranscriptEvent, TranscriptSource } from '../hosts/transcript';
import type { Tool } from '../servers/catalog';
import { type Count, forgetfulCounterFor } from '../tokens/counter';
import { captionOf } from './caption';
import { type Request, type RequestEvent, takeUsage } from './request';
import { Thread } from './thread';

export interface Subagent {
  thread: Thread;
  name?: string;
  /** The call that started it, and those that resumed it. */
  callIds: Set<string>;
}

interface Offered {
  tools: Map<string, Omit<Tool, 'name'> | undefined>;
  instructions?: string;
}

/** A main context and its subagents' contexts. */
export class Conversation {
  readonly main: Thread;
  readonly subagents = new Map<string, Subagent>();
  /** The start of the first prompt, for picking it from a list. It is left out of every export. */
  title?: string;
  skippedLines = 0;
  /** What the main context was told that each MCP server offers, by the prefix of its tools' names. */
  readonly offered = new Map<string, Offered>();
  /** What hooks added before the first reply, in o200k_base. A log can repeat a record, so each is kept by its id. */
  private readonly hookOutputsById = new Map<string, HookOutput>();
  private readonly requestsById = new Map<string, Request>();

  constructor(
    readonly host: Host,
    public source: TranscriptSource,
    private readonly count: Count,
  ) {
    this.main = new Thread(count, host.models.known[0].id);
  }

  get threads(): Thread[] {
    return [this.main, ...Array.from(this.subagents.values(), ({ thread }) => thread)];
  }

  get hookOutputs(): HookOutput[] {
    return [...this.hookOutputsById.values()];
  }

  get startedAt(): number {
    return this.main.requests[0]?.time ?? this.main.startedAt ?? this.source.updatedAt;
  }

  add(event: TranscriptEvent): void {
    if (event.type === 'delegation') {
      const subagent = this.subagent(event.child);
      subagent.name ??= event.name;
      if (event.callId !== undefined) subagent.callIds.add(event.callId);
      return;
    }
    if (event.type === 'hook') return this.addHookOutput(event);
    if (event.type === 'offered') return event.agent === undefined ? this.addOffered(event) : undefined;
    const thread = event.agent === undefined ? this.main : this.subagent(event.agent).thread;
    if (event.type === 'message' && event.from === 'user' && thread === this.main && !event.text.startsWith('<')) {
      this.title ||= captionOf(event.text);
    }
    if (event.type === 'request') this.addRequest(thread, event);
    else thread.add(event);
  }

  private addRequest(thread: Thread, event: RequestEvent): void {
    const known = this.requestsById.get(event.requestId);
    if (known) return takeUsage(known, event);
    // A request that failed or was interrupted is logged with no input.
    if (event.input <= 0) return;
    const isInherited = event.isInherited === true || this.requestsById.has(event.originalId ?? '');
    this.requestsById.set(event.requestId, thread.addRequest({ ...event, isInherited }));
  }

  private addHookOutput({ agent, id, index, runs, text }: Extract<TranscriptEvent, { type: 'hook' }>): void {
    if (agent !== undefined || this.main.hasReplies) return;
    // A hint of ours would be put down to the user's own hooks.
    const theirs = text.replace(HINT, '');
    if (theirs !== text && theirs.replace(/<[^<>]*>|.*additional context:/g, '').trim() === '') return;
    const key = id === undefined ? String(this.hookOutputsById.size) : `${id}/${index}`;
    const tokens = forgetfulCounterFor('o200k_base')(theirs);
    this.hookOutputsById.set(key, { runsDigest: runs === undefined ? undefined : digest(runs), tokens });
  }

  private addOffered({ prefix, tool, definition, instructions }: Extract<TranscriptEvent, { type: 'offered' }>): void {
    const server: Offered = this.offered.get(prefix) ?? { tools: new Map() };
    this.offered.set(prefix, server);
    server.instructions = instructions ?? server.instructions;
    if (tool !== undefined) server.tools.set(tool, definition ?? server.tools.get(tool));
  }

  private subagent(id: string): Subagent {
    const model = this.main.model ?? this.host.models.known[0].id;
    const subagent = this.subagents.get(id) ?? { thread: new Thread(this.count, model), callIds: new Set() };
    this.subagents.set(id, subagent);
    return subagent;
  }
}

import { digest } from '../files/private-store';
import { asFields, asString, sum } from '../formats/values';
import type { TranscriptEvent } from '../hosts/transcript';
import type { Count } from '../tokens/counter';
import { type Entry, LiveContext } from './live-context';

export interface Bands {
  system: number;
  tools: number;
  history: number;
  results: number;
}

export interface Request {
  id: string;
  time?: number;
  /** As the host reported them. */
  input: number;
  output: number;
  /** Our own counts of what was in the context. */
  counted: Bands;
  followsCompaction: boolean;
  /** True when it was copied from an earlier conversation, which is where it is counted. */
  isInherited?: boolean;
}

export interface Call {
  callId: string;
  tool: string;
  mcp?: { server: string; tool: string };
  /** A digest of the file or address that it is about, or else of its tool and arguments. */
  subject: string;
  isWrite: boolean;
  /** How many requests and how many of the user's messages came before it. */
  step: number;
  turn: number;
  time?: number;
  inputTokens: number;
  resultTokens: number;
}

const SENDERS = { user: 'To the agent', assistant: 'From the agent', skill: 'Skill bodies', summary: 'Summary', host: 'Host context' };

/** One context, the main one or a subagent's, built up from its events. It keeps counts and names, never text. */
export class Thread {
  readonly requests: Request[] = [];
  readonly calls = new Map<string, Call>();
  readonly loaded: { kind: 'skill' | 'tool'; name: string; step: number; time?: number }[] = [];
  readonly context = new LiveContext();
  /** Everything that was ever added to the history: the user's input, tool results, the model's output and its reasoning. */
  growth = 0;
  firstPromptTokens = 0;
  lastReplyTokens = 0;
  model?: string;

  private readonly preamble = new Map<string, { part: 'system' | 'tools'; tokens: number }>();
  private readonly seen = new Set<string>();
  private turn = 0;
  private isCompacted = false;
  /** What the model has said since it was last sent anything. Some hosts log that ahead of the request's usage. */
  private unanswered = { tokens: 0, calls: [] as Call[] };

  constructor(private readonly count: Count) {}

  addRequest({ requestId: id, input, output, time, model }: Extract<TranscriptEvent, { type: 'request' }>): Request {
    const { context } = this;
    const preamble = (part: string): number => sum([...this.preamble.values()], (piece) => (piece.part === part ? piece.tokens : 0));
    const history = context.tokensOf('messages') + context.tokensOf('reasoning') - this.unanswered.tokens;
    const counted = { system: preamble('system') + context.tokensOf('host'), tools: preamble('tools'), history: Math.max(history, 0), results: context.tokensOf('tool-results') };
    const request = { id, time, input, output, counted, followsCompaction: this.isCompacted };
    this.requests.push(request);
    for (const call of this.unanswered.calls) Object.assign(call, { step: this.requests.length, time });
    this.unanswered = { tokens: 0, calls: [] };
    this.isCompacted = false;
    this.model = model ?? this.model;
    return request;
  }

  add(event: Exclude<TranscriptEvent, { type: 'request' | 'delegation' | 'offered' }>): void {
    const key = event.id === undefined ? undefined : `${event.id}/${event.index ?? 0}/${event.type}`;
    if (key !== undefined && this.seen.size === this.seen.add(key).size) return;
    const time = this.requests.at(-1)?.time;
    switch (event.type) {
      case 'preamble':
        return void this.preamble.set(event.key, { part: event.part, tokens: typeof event.content === 'number' ? event.content : this.count(event.content) });
      case 'message':
        return this.addMessage(event);
      case 'reasoning':
        return void this.append({ part: 'reasoning', name: 'Reasoning', id: event.id }, event.text, 'model');
      case 'tool-call':
        return this.addCall(event, time);
      case 'tool-result': {
        const call = this.calls.get(event.callId);
        const tokens = this.append({ part: 'tool-results', name: call ? nameOf(call) : 'Unknown tool', id: event.id }, event.text, 'outside');
        if (call) call.resultTokens += tokens;
        return;
      }
      case 'inner-call': {
        const callId = `inner-${this.calls.size}`;
        return void this.calls.set(callId, { callId, tool: event.mcp.tool, mcp: event.mcp, subject: callId, isWrite: false, step: this.requests.length, turn: this.turn, time, inputTokens: 0, resultTokens: 0 });
      }
      case 'loaded':
        return void this.loaded.push({ kind: event.kind, name: event.name, step: this.requests.length, time });
      case 'compaction':
        this.context.compact(event);
        this.isCompacted = true;
        this.unanswered = { tokens: 0, calls: [] };
    }
  }

  private addMessage({ from, text, id }: Extract<TranscriptEvent, { type: 'message' }>): void {
    if (text === '') return;
    const tokens = this.append({ part: from === 'host' ? 'host' : 'messages', name: SENDERS[from], id }, text, from === 'assistant' ? 'model' : 'outside');
    if (from === 'summary') this.growth -= tokens;
    if (from === 'assistant') this.lastReplyTokens = tokens;
    if (from === 'user' && this.turn++ === 0) this.firstPromptTokens = tokens;
  }

  private addCall({ callId, tool, input, mcp, id }: Extract<TranscriptEvent, { type: 'tool-call' }>, time: number | undefined): void {
    const text = asString(input) ?? JSON.stringify(input ?? {});
    const target = targetOf(input);
    const inputTokens = this.append({ part: 'messages', name: 'Tool calls', id }, text, 'model');
    const isWrite = /write|edit|create|patch|replace/i.test(tool);
    const call = { callId, tool, mcp, subject: digest(target ?? [tool, text]), isWrite, step: this.requests.length, turn: this.turn, time, inputTokens, resultTokens: 0 };
    this.calls.set(callId, call);
    this.unanswered.calls.push(call);
    // A skill behind a pointer, and any skill in some hosts, is loaded by reading its file.
    const skill = isWrite ? undefined : /([\w.-]+)[\\/]+SKILL\.md/.exec(text.slice(0, 1000))?.[1];
    if (skill) this.loaded.push({ kind: 'skill', name: structuredClone(skill), step: this.requests.length, time });
  }

  private append(entry: Omit<Entry, 'tokens'>, text: string, origin: 'model' | 'outside'): number {
    const tokens = this.count(text);
    if (tokens > 0) this.context.add({ ...entry, tokens });
    if (entry.part !== 'host') this.growth += tokens;
    if (origin === 'model') this.unanswered.tokens += tokens;
    else this.unanswered = { tokens: 0, calls: [] };
    return tokens;
  }
}

export function nameOf({ tool, mcp }: Pick<Call, 'tool' | 'mcp'>): string {
  return mcp ? `${mcp.server}: ${mcp.tool}` : tool;
}

/** The one file or address that a call is about. A search is about its pattern too, and so has none. */
function targetOf(input: unknown): string | undefined {
  const { file_path, filePath, absolute_path, path, url, command, cmd, pattern, query } = asFields(input);
  if (pattern !== undefined || query !== undefined) return undefined;
  return asString(file_path ?? filePath ?? absolute_path ?? path ?? url) ?? /^cat (\S+)$/.exec(asString(command ?? cmd) ?? '')?.[1];
}

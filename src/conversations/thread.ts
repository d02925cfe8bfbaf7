import { t } from '@vscode/l10n';
import type { Attachment } from '../formats/attachments';
import { asString, sum } from '../formats/values';
import type { TranscriptEvent } from '../hosts/transcript';
import type { Count } from '../tokens/counter';
import { type Call, nameOf, serverReadBy, skillReadBy, subjectOf } from './call';
import { taskCaptionOf } from './caption';
import { imageTokens } from './image-tokens';
import { type Entry, LiveContext } from './live-context';
import { type Request, type RequestEvent, takeUsage } from './request';

type EventOf<Type> = Extract<TranscriptEvent, { type: Type }>;

/** One context, the main one or a subagent's, built up from its events. It keeps counts, names and captions. */
export class Thread {
  readonly requests: Request[] = [];
  readonly calls: Call[] = [];
  /** Some gateways use an id again, so this is the latest call with each. */
  readonly callsById = new Map<string, Call>();
  /** Skills and deferred tools that were loaded, and servers that were used for a resource or a prompt. */
  readonly loaded: { kind: 'skill' | 'tool' | 'server'; name: string; step: number; time?: number }[] = [];
  /** The names that the model was told of, where the log has them. */
  readonly listed = { skill: new Set<string>(), tool: new Set<string>() };
  readonly context = new LiveContext();
  /** Usage that is logged only as sums, beside that of `requests`. */
  readonly totals: { requests: number; input: number; output: number }[] = [];
  /**
   * Everything that was ever added to the history: the user's input, tool
   * results, the model's output and its reasoning.
   */
  growth = 0;
  firstPromptTokens = 0;
  lastReplyTokens = 0;
  model?: string;
  startedAt?: number;
  hasReplies = false;
  hasUsageGap = false;
  hasRepliesSinceUsage = false;
  hasShrunkSinceRequest = false;
  /** All that were ever added, whether or not they are still in the context. */
  readonly attachments: Entry[] = [];

  private readonly preamble = new Map<string, { part: 'system' | 'tools'; tokens: number }>();
  private readonly seenEvents = new Set<string>();
  private turn = 0;
  private stretch = 0;
  /** What the model has said since it was last sent anything. Some hosts log that ahead of the request's usage. */
  private latestOutput = { tokens: 0, calls: [] as Call[] };

  /** Images are estimated for `assumedModel` until the log names its own. */
  constructor(
    private readonly count: Count,
    private readonly assumedModel: string,
  ) {}

  addRequest(event: RequestEvent): Request {
    const { requestId: id, originalId, time, isInherited = false } = event;
    const { context } = this;
    this.useModel(event.model);
    const preamble = (part: string): number =>
      sum([...this.preamble.values()], (piece) => (piece.part === part ? piece.tokens : 0));
    const history = context.tokensOf('messages') + context.tokensOf('reasoning') - this.latestOutput.tokens;
    const counted = {
      system: preamble('system') + context.tokensOf('host'),
      tools: preamble('tools'),
      history: Math.max(history, 0),
      results: context.tokensOf('tool-results'),
    };
    const request = {
      id,
      originalId,
      time,
      input: 0,
      output: 0,
      used: { input: 0, output: 0 },
      hasPasses: false,
      counted,
      followsCompaction: this.stretch > (this.requests.at(-1)?.stretch ?? 0),
      stretch: this.stretch,
      growthBefore: this.growth,
      isCopy: isInherited,
      isInherited,
    };
    takeUsage(request, event);
    this.requests.push(request);
    for (const call of this.latestOutput.calls) Object.assign(call, { step: this.requests.length, time });
    this.latestOutput = { tokens: 0, calls: [] };
    this.hasShrunkSinceRequest = false;
    this.hasRepliesSinceUsage = false;
    return request;
  }

  add(event: Exclude<TranscriptEvent, { type: 'request' | 'delegation' | 'offered' | 'hook' }>): void {
    const { id, position } = event;
    const key = id === undefined ? undefined : `${id}/${event.index ?? 0}/${event.type}`;
    if (key !== undefined) {
      if (this.seenEvents.has(key)) return;
      this.seenEvents.add(key);
    }
    switch (event.type) {
      case 'session':
        this.startedAt ??= event.startedAt;
        return this.useModel(event.model);
      case 'total':
        this.hasRepliesSinceUsage = false;
        this.totals.push({ requests: event.requests, input: event.input, output: event.output });
        return;
      case 'usage-gap':
        this.hasUsageGap = true;
        return;
      case 'preamble':
        this.preamble.set(event.key, {
          part: event.part,
          tokens: typeof event.content === 'number' ? event.content : this.count(event.content),
        });
        return;
      case 'message':
        return this.addMessage(event);
      case 'reasoning':
        this.append({ part: 'reasoning', name: t`Reasoning`, id, position }, event.text, 'model');
        return;
      case 'tool-call':
        return this.addCall(event);
      case 'tool-result':
        return this.addResult(event);
      case 'inner-call':
        this.calls.push({
          ...this.blankCall(`inner-${this.calls.length}`, event.mcp.tool),
          mcp: event.mcp,
        });
        return;
      case 'loaded':
        return this.addLoaded(event.kind, event.name);
      case 'server-use':
        return this.addLoaded('server', event.server);
      case 'listed':
        return event.names.forEach((name) => this.listed[event.kind].add(structuredClone(name)));
      case 'compaction': {
        const hasDropped = this.context.compact(event);
        if (hasDropped || !event.isRewind) this.hasShrunkSinceRequest = true;
        if (!event.isRewind) this.stretch++;
        this.latestOutput = { tokens: 0, calls: [] };
      }
    }
  }

  private useModel(model: string | undefined): void {
    if (!model) return;
    // The first prompt's images come before any record names the model.
    for (const entry of this.model === undefined ? this.attachments : []) {
      const tokens = imageTokens(entry.attachment ?? {}, model) ?? 0;
      this.growth += tokens - entry.tokens;
      this.context.resize(entry, tokens);
    }
    this.model = model;
  }

  private addMessage({ from, text, attachments = [], id, position }: EventOf<'message'>): void {
    this.attach({ part: 'messages', id, position }, attachments);
    if (text === '') return;
    const tokens = this.append(
      { part: from === 'host' ? 'host' : 'messages', name: senderName(from), id, position },
      text,
      from === 'assistant' ? 'model' : 'outside',
    );
    if (from === 'summary') this.growth -= tokens;
    if (from === 'assistant') this.lastReplyTokens = tokens;
    if (from === 'user') {
      if (this.turn === 0) this.firstPromptTokens = tokens;
      this.turn++;
    }
  }

  private addCall({ callId, tool, input, mcp, id, position }: EventOf<'tool-call'>): void {
    const text = asString(input) ?? JSON.stringify(input ?? {});
    const inputTokens = this.append({ part: 'messages', name: t`Tool calls`, id, position }, text, 'model');
    const description = taskCaptionOf(input);
    const call = { ...this.blankCall(callId, tool), ...subjectOf(tool, input, text), mcp, description, inputTokens };
    this.calls.push(call);
    this.callsById.set(callId, call);
    this.latestOutput.calls.push(call);
    const skill = call.isWrite ? undefined : skillReadBy(input, text);
    if (skill) this.addLoaded('skill', skill);
    const server = serverReadBy(tool, input);
    if (server) this.addLoaded('server', server);
  }

  private addResult({ callId, text, attachments = [], id, position }: EventOf<'tool-result'>): void {
    const call = this.callsById.get(callId);
    const origin = { part: 'tool-results', id, position } as const;
    const textTokens = this.append({ ...origin, name: call ? nameOf(call) : t`Unknown tool` }, text, 'outside');
    const tokens = textTokens + this.attach(origin, attachments);
    if (call) Object.assign(call, { resultTokens: call.resultTokens + tokens, stretch: this.stretch });
  }

  private addLoaded(kind: 'skill' | 'tool' | 'server', name: string): void {
    this.loaded.push({ kind, name, step: this.requests.length, time: this.requests.at(-1)?.time });
  }

  /** An attachment that has no estimate is kept with no tokens, so that it can be reported as not counted. */
  private attach(origin: Pick<Entry, 'part' | 'id' | 'position'>, attachments: readonly Attachment[]): number {
    return sum(attachments, (attachment) => {
      const tokens = imageTokens(attachment, this.model ?? this.assumedModel) ?? 0;
      const entry = { ...origin, name: t`Images (estimate)`, attachment, tokens };
      this.context.add(entry);
      this.attachments.push(entry);
      this.growth += tokens;
      return tokens;
    });
  }

  private blankCall(callId: string, tool: string): Call {
    const { requests, turn, stretch } = this;
    return {
      callId,
      tool,
      subject: callId,
      isAboutFile: false,
      isWrite: false,
      stretch,
      step: requests.length,
      turn,
      time: requests.at(-1)?.time,
      inputTokens: 0,
      resultTokens: 0,
    };
  }

  private append(entry: Omit<Entry, 'tokens'>, text: string, origin: 'model' | 'outside'): number {
    const tokens = this.count(text);
    if (tokens > 0) this.context.add({ ...entry, tokens });
    if (entry.part !== 'host') this.growth += tokens;
    if (origin === 'model') this.latestOutput.tokens += tokens;
    else this.latestOutput = { tokens: 0, calls: [] };
    if (origin === 'model' && tokens > 0) {
      this.hasReplies = true;
      this.hasRepliesSinceUsage = true;
    }
    return tokens;
  }
}

function senderName(from: EventOf<'message'>['from']): string {
  switch (from) {
    case 'user':
      return t`To the agent`;
    case 'assistant':
      return t`From the agent`;
    case 'skill':
      return t`Skill bodies`;
    case 'summary':
      return t`Summary`;
    case 'host':
      return t`Host context`;
  }
}

import path from 'node:path';
import { t } from '@vscode/l10n';
import { overlapsAmong } from '../../budget/overlap';
import { countAttachments } from '../../conversations/live-context';
import { Thread } from '../../conversations/thread';
import { Refusal } from '../../files/files';
import { counted } from '../../formats/words';
import { groupBy, sum } from '../../formats/values';
import { HOSTS } from '../../hosts/registry';
import { splitHostContext } from '../../requests/host-context';
import { readCapture } from '../../requests/read-capture';
import type { ModelRequest, RequestPart } from '../../requests/request';
import { type Attributed, attributeTools } from '../../requests/tool-servers';
import { type Count, counterFor } from '../../tokens/counter';
import { DEFAULT_TOKENIZER, isExact, tokenizerOf } from '../../tokens/tokenizers';
import type { Report, ReportFinding, ReportItem } from './report';
import { DEFAULT_BUDGET, type Settings } from '../settings';

const DEFAULT_WINDOW = 200_000;
const DEFAULT_GEMINI_WINDOW = 1_048_576;
/** A body that names no model has its images estimated for the newest models of the API's maker. */
const MODEL_FAMILIES: Record<ModelRequest['api'], string> = {
  'Anthropic Messages': 'claude',
  'OpenAI Chat Completions': 'gpt',
  'OpenAI Responses': 'gpt',
  Gemini: 'gemini',
};

export interface InspectOptions extends Pick<Settings, 'tokenizer' | 'window' | 'model'> {
  /** Which request of a HAR, from 1. By default the last that offers tools, which has the longest history. */
  request?: number;
}

/** A captured request as a report. None of the request's text is in it, only names and counts. */
export function inspect(file: string, options: InspectOptions): Report {
  const requests = readCapture(file);
  const number = options.request ?? (requests.findLastIndex(({ tools }) => tools.length > 0) + 1 || requests.length);
  const request = requests[number - 1];
  const name = path.basename(file);
  if (!request)
    throw new Refusal(t`${name} has ${counted(requests.length, 'request')}, so there is no request ${number}.`);
  const model = options.model ?? request.model ?? t`unknown model`;
  const tokenizer = options.tokenizer ?? tokenizerOf(model) ?? DEFAULT_TOKENIZER;
  const count = counterFor(tokenizer);
  const tools = attributeTools(request.tools);
  const loaded = new Set(request.parts.flatMap((part) => (part.type === 'loaded' ? [part.tool] : [])));
  const { opening, history } = splitOpening(request);
  const items = [...promptItems(opening, count), ...tools.map((tool) => toolItem(tool, loaded.has(tool.name), count))];
  const thread = new Thread(count, options.model ?? request.model ?? MODEL_FAMILIES[request.api]);
  for (const part of history) addPart(thread, part);
  const parts = thread.context.shares();
  const attachments = countAttachments(thread.attachments);
  const servers = [...groupBy(tools, ({ server }) => server)].flatMap(([server, own]) =>
    server === undefined ? [] : [{ name: server, tools: own.filter((tool) => tool.name !== tool.namespace) }],
  );
  const total = (bucket: 'resident' | 'onDemand', server?: string): number =>
    sum(items, (item) => (server === undefined || item.server === server ? item[bucket] : 0));
  const transient = sum(parts, ({ tokens }) => tokens);
  const used = total('resident') + transient;
  const window = options.window ?? knownWindowOf(model, used);
  const usualWindow = request.api === 'Gemini' ? DEFAULT_GEMINI_WINDOW : DEFAULT_WINDOW;
  return {
    schemaVersion: 1,
    host: 'request',
    // Named, since “{0} request” is the message for a count.
    hostLabel: t('{api} request', { api: request.api }),
    checkedAgainst: null,
    model,
    modelAssumedLike: null,
    tokenizer,
    estimated: tokenizerOf(model) !== tokenizer || !isExact(tokenizer) || attachments.estimated > 0,
    // Scripts rely on a number here. People are told that the window is unknown, by `isWindowAssumed`.
    window: window ?? Math.max(usualWindow, used),
    toolSearch: items.some(({ onDemand }) => onDemand > 0),
    budget: DEFAULT_BUDGET,
    complete: true,
    totals: {
      baseline: null,
      resident: total('resident'),
      onDemand: total('onDemand'),
      transient,
    },
    items,
    servers: servers.map((server) => ({
      name: server.name,
      file: name,
      line: 1,
      state: 'measured',
      tools: server.tools.length,
      resident: total('resident', server.name),
      onDemand: total('onDemand', server.name),
      measurable: false,
    })),
    findings: overlapFindings(servers, name, (server) => total('resident', server) + total('onDemand', server)),
    conversation: {
      host: 'request',
      hostLabel: request.api,
      file: name,
      updatedAt: 0,
      skippedLines: 0,
      parts,
      attachments,
    },
    capture: {
      file: name,
      request: number,
      isWindowAssumed: window === undefined,
      requests: requests.map((each) => ({
        api: each.api,
        model: each.model ?? null,
        tools: each.tools.length,
        parts: each.parts.length,
      })),
      uncountedMedia: attachments.uncounted,
    },
  };
}

function addPart(thread: Thread, part: RequestPart): void {
  switch (part.type) {
    case 'tool-call':
      return thread.add({ ...part, input: part.text });
    case 'tool-result':
      return thread.add(part);
    case 'reasoning':
      return thread.add({ type: 'reasoning', text: part.text });
    case 'media': {
      const { callId, attachment } = part;
      const content = { text: '', attachments: [attachment] };
      return thread.add(
        callId === undefined
          ? { type: 'message', from: 'user', ...content }
          : { type: 'tool-result', callId, ...content },
      );
    }
    case 'loaded':
      return;
    default:
      return thread.add({ type: 'message', from: part.type === 'assistant' ? 'assistant' : 'user', text: part.text });
  }
}

/** What a host adds to the first user turn is sent every time, like the system prompt. */
function splitOpening({ parts }: ModelRequest): { opening: RequestPart[]; history: RequestPart[] } {
  const firstReply = parts.findIndex(({ type }) => type !== 'system' && type !== 'user' && type !== 'media');
  const opening: RequestPart[] = [];
  const history: RequestPart[] = [];
  for (const [index, part] of parts.entries()) {
    const isFirstTurn = firstReply < 0 || index < firstReply;
    if (isFirstTurn && part.type === 'system') opening.push(part);
    else if (isFirstTurn && part.type === 'user') {
      const { added, typed } = splitHostContext(part.text);
      if (added) opening.push({ type: 'user', text: added });
      if (typed) history.push({ type: 'user', text: typed });
    } else history.push(part);
  }
  return { opening, history };
}

/** Hosts give one model different windows, and a request that exceeds a window was not sent under it. */
function knownWindowOf(model: string, used: number): number | undefined {
  return HOSTS.flatMap(({ models }) => models.known).find(({ id, window }) => id === model && window >= used)?.window;
}

function promptItems(opening: readonly RequestPart[], count: Count): ReportItem[] {
  return [...groupBy(opening, ({ type }) => type)].map(([type, parts]) => ({
    kind: 'instructions',
    name: type === 'system' ? t`System prompt` : t`Context added to the first message`,
    resident: sum(parts, (part) => ('text' in part ? count(part.text) : 0)),
    onDemand: 0,
    why:
      type === 'system'
        ? t`Sent ahead of the conversation.`
        : t`Tagged blocks that the agent puts beside what the user typed.`,
  }));
}

function toolItem({ fields, server, bareName }: Attributed, isLoaded: boolean, count: Count): ReportItem {
  const tokens = count(JSON.stringify(fields));
  return fields.defer_loading === true && !isLoaded
    ? {
        kind: 'tool',
        name: bareName,
        server,
        resident: 0,
        onDemand: tokens,
        why: t('Marked `defer_loading`, so the provider keeps it out of the context until it is searched for.'),
      }
    : {
        kind: 'tool',
        name: bareName,
        server,
        resident: tokens,
        onDemand: 0,
        why: isLoaded ? t`It was deferred, and a search has loaded it.` : t`Its whole definition is in the request.`,
      };
}

function overlapFindings(
  servers: readonly { name: string; tools: Attributed[] }[],
  file: string,
  tokensOf: (server: string) => number,
): ReportFinding[] {
  const withCatalogs = servers.map(({ name, tools }) => ({
    name,
    catalog: {
      tools: tools.map(({ bareName, description, schema }) => ({ name: bareName, description, inputSchema: schema })),
      hasResources: false,
    },
  }));
  return overlapsAmong(withCatalogs).map(({ first, second, overlap }): ReportFinding => {
    const message = t`“${second.name}” offers the same ${counted(overlap.shared, 'tool')} as “${first.name}”. Its definitions take ${counted(tokensOf(second.name), 'token')}.`;
    return {
      rule: 'overlapping-servers',
      severity: 'warning',
      message,
      file,
      line: 1,
      subjects: [first.name, second.name],
      fixes: [],
    };
  });
}

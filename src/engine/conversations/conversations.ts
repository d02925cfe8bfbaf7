import { setImmediate as nextTurn } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import type { Scan } from '../../budget/scan';
import { activeServers } from '../../budget/server-status';
import { adviceFor } from '../../conversations/advice';
import { compareRuns, type Outline, outlineOf, type PairedRun, pairOf } from '../../conversations/compare';
import type { Conversation } from '../../conversations/conversation';
import { delegationsOf } from '../../conversations/ledger';
import { countAttachments } from '../../conversations/live-context';
import { ConversationStore, findConversations, type Found } from '../../conversations/store';
import { timelineOf } from '../../conversations/timeline';
import { usageOf } from '../../conversations/usage';
import { useOf } from '../../conversations/use';
import { Refusal } from '../../files/files';
import { bySurface } from '../../files/surface';
import { groupBy, sum } from '../../formats/values';
import { counted } from '../../formats/words';
import { HOSTS } from '../../hosts/registry';
import type { Catalog } from '../../servers/catalog';
import type { Launch } from '../../servers/launch';
import { isExact, type Tokenizer, tokenizerOf } from '../../tokens/tokenizers';
import type {
  Comparison,
  ConversationDetail,
  ConversationList,
  ConversationSummary,
  Pair,
  TaskSeed,
  Use,
} from './conversation-report';
import { Replays } from './replays';

const LARGEST_RESULTS = 10;
const SEED_CONVERSATIONS = 3;
const DEFAULT_SEED: TaskSeed = { requests: 10, turnTokens: 400, resultTokens: 1200, conversations: 0 };

/** The engine's questions about a workspace's conversations, on any host. */
export class Conversations {
  /** Why logs that may be newer than the last answer of `newest` could not be read. */
  newestNotices: string[] = [];
  readonly replays = new Replays();
  private readonly store = new ConversationStore();
  private readonly outlines = new Map<string, { version: string; outline: Outline }>();

  /** `selectedScan` gives the scan of the session that the user is looking at. */
  constructor(private readonly selectedScan: () => Scan) {}

  /** The selected host's latest that has anything in it, counted in the same tokenizer as the other two buckets. */
  async newest(): Promise<Conversation | undefined> {
    const hasContent = ({ main }: Conversation): boolean =>
      main.growth > 0 || main.requests.length > 0 || main.attachments.length > 0;
    const { found, unread } = this.findOfSelectedHost();
    const [newest] = await this.recent(found, 1, hasContent);
    const newer = unread.filter(({ updatedAt = Infinity }) => updatedAt > (newest?.source.updatedAt ?? 0));
    this.newestNotices = newer.map(({ message }) => message);
    return newest;
  }

  /**
   * The catalogs of the selected host's remote servers, as far as its newest conversation logged them.
   * Local ones can always be measured.
   */
  async loggedCatalogs(): Promise<{ launch: Launch; catalog: Catalog }[]> {
    const { servers, session } = this.selectedScan();
    const remote = activeServers(servers).filter(({ launch }) => launch.transport !== 'stdio');
    const found = remote.length > 0 ? this.findOfSelectedHost().found[0] : undefined;
    const offered = found && (await this.store.skim(found)).offered;
    return remote.flatMap(({ name, launch }) => {
      const { tools = new Map<string, never>(), instructions } = offered?.get(session.host.toolPrefix(name)) ?? {};
      const origin = [...tools.values()].every(Boolean) ? 'transcript' : 'transcript-names';
      const listed = Array.from(tools, ([tool, definition]) => ({ name: tool, inputSchema: {}, ...definition }));
      return listed.length > 0
        ? [{ launch, catalog: { tools: listed, instructions, hasResources: false, origin } }]
        : [];
    });
  }

  async list(): Promise<ConversationList> {
    const { found, unread } = this.findOfAllHosts();
    const conversations = (await this.store.skimAll(found)).map(summaryOf);
    return { conversations, notices: [...unread.map(({ message }) => message), ...usageNotices(conversations)] };
  }

  async detail(id: string): Promise<ConversationDetail> {
    const found = this.lookUp(id);
    const { conversation, tokenizer } = await this.counted(found);
    const { main, threads } = conversation;
    // Only the whole list can tell which requests were copied from another conversation.
    const { conversations } = await this.list();
    // Each part goes over every request, so other calls are answered in between.
    await nextTurn();
    const delegations = delegationsOf(conversation);
    await nextTurn();
    const advice = adviceFor(conversation, delegations);
    await nextTurn();
    const timeline = timelineOf(conversation);
    await nextTurn();
    const loadedOf = (wanted: string): string[] => [
      ...new Set(
        threads
          .flatMap(({ loaded }) => loaded)
          .filter(({ kind }) => kind === wanted)
          .map(({ name }) => name),
      ),
    ];
    const largest = main.calls
      .filter(({ resultTokens }) => resultTokens > 0)
      .sort((a, b) => b.resultTokens - a.resultTokens)
      .slice(0, LARGEST_RESULTS);
    const attachments = countAttachments(main.attachments);
    const { servers, session } = this.selectedScan();
    const serverOf = (tool: string): string | null =>
      servers
        .map(({ name }) => name)
        .sort((a, b) => b.length - a.length)
        .find((name) => tool.startsWith(session.host.toolPrefix(name))) ?? null;
    return {
      ...(conversations.find((other) => other.id === found.source.id && other.host === found.host.id) ??
        summaryOf(conversation)),
      estimated: !isExact(tokenizer) || tokenizerOf(main.model ?? '') !== tokenizer || attachments.estimated > 0,
      attachments,
      timeline,
      largestResults: largest.map(({ tool, mcp, resultTokens, step }) => ({
        tool: mcp?.tool ?? tool,
        server: mcp?.server ?? serverOf(tool),
        tokens: resultTokens,
        step,
      })),
      loaded: { skills: loadedOf('skill'), tools: loadedOf('tool') },
      ledger: delegations.map(({ row }) => row),
      advice,
    };
  }

  async use(): Promise<Use> {
    const { found, unread } = this.findOfSelectedHost();
    const conversations = await this.store.skimAll(found);
    return useOf(this.selectedScan(), conversations, unread, Date.now());
  }

  /** The reported input of each conversation's first request. One that was resumed began with another's history. */
  async firstRequests(): Promise<{ host: string; at: number; tokens: number }[]> {
    const conversations = await this.store.skimAll(this.findOfAllHosts().found);
    return conversations.flatMap(
      ({
        host,
        startedAt,
        main: {
          requests: [first],
        },
      }) => (first && !first.isInherited ? [{ host: host.id, at: startedAt, tokens: first.input }] : []),
    );
  }

  async compare(pairs: readonly Pair[]): Promise<Comparison> {
    const { found } = this.findOfAllHosts();
    const runs = new Map<string, PairedRun>();
    for (const { before, after, group = t`Tasks` } of pairs) {
      const sides = [
        await this.outline(this.lookUp(before, found)),
        await this.outline(this.lookUp(after, found)),
      ] as const;
      const key = sides.map(({ id }) => id).join(' and ');
      if (runs.has(key)) throw new Refusal(`${key} are paired twice, which is not another run.`);
      if (sides[0] === sides[1]) throw new Refusal(`${key} are the same conversation, which is not another run.`);
      const empty = sides.find(({ growth }) => growth === 0);
      if (empty)
        throw new Refusal(
          bySurface({
            editor: t`One of the two conversations is empty.`,
            terminal: `The conversation ${empty.id} is empty.`,
          }),
        );
      runs.set(key, pairOf(group, ...sides));
    }
    return compareRuns([...runs.values()]);
  }

  async seed(): Promise<TaskSeed> {
    const requestsIn = ({ main }: Conversation): number =>
      main.requests.length + sum(main.totals, ({ requests }) => requests);
    const recent = await this.recent(this.findOfAllHosts().found, SEED_CONVERSATIONS, (each) => requestsIn(each) > 1);
    const samples = recent.map((conversation) => {
      const requests = requestsIn(conversation);
      const results = sum(conversation.main.calls, ({ resultTokens }) => resultTokens);
      return {
        requests,
        turnTokens: (conversation.main.growth - results) / requests,
        resultTokens: results / (requests - 1),
      };
    });
    const median = (key: keyof (typeof samples)[number]): number => {
      const sorted = samples.map((sample) => sample[key]).sort((a, b) => a - b);
      return Math.round(sorted[Math.floor(sorted.length / 2)] ?? DEFAULT_SEED[key]);
    };
    return {
      requests: median('requests'),
      turnTokens: median('turnTokens'),
      resultTokens: median('resultTokens'),
      conversations: samples.length,
    };
  }

  private async recent(
    among: readonly Found[],
    most: number,
    isWanted: (conversation: Conversation) => boolean,
  ): Promise<Conversation[]> {
    const wanted: Conversation[] = [];
    for (const found of among) {
      const conversation = await this.store.count(found, this.selectedScan().tokenizer);
      if (isWanted(conversation)) wanted.push(conversation);
      if (wanted.length === most) break;
    }
    return wanted;
  }

  /** Kept for every compared conversation, since a comparison has more of them than the store keeps counted. */
  private async outline(found: Found): Promise<Outline> {
    const { file, id, stamp } = found.source;
    const version = `${stamp}:${this.selectedScan().session.overrides.tokenizer}`;
    if (this.outlines.get(file + id)?.version !== version)
      this.outlines.set(file + id, { version, outline: outlineOf((await this.counted(found)).conversation) });
    return this.outlines.get(file + id)!.outline;
  }

  private findOfAllHosts(): ReturnType<typeof findConversations> {
    const { host, place } = this.selectedScan().session;
    return findConversations([host, ...HOSTS], place);
  }

  private findOfSelectedHost(): ReturnType<typeof findConversations> {
    const { host, place } = this.selectedScan().session;
    return findConversations([host], place);
  }

  /** By id, by the start of one, or `newest`. */
  private lookUp(id: string, found = this.findOfAllHosts().found): Found {
    const exact = id === 'newest' ? found[0] : found.find(({ source }) => source.id === id);
    const [match, other] = exact ? [exact] : found.filter(({ source }) => id !== '' && source.id.startsWith(id));
    if (!match) throw new Refusal(t`This workspace has no conversation “${id}”.`);
    if (other) throw new Refusal(t`More than one conversation’s id starts with “${id}”.`);
    return match;
  }

  /** In the tokenizer of the model that the conversation used, which may not be the selected one. */
  private async counted(found: Found): Promise<{ conversation: Conversation; tokenizer: Tokenizer }> {
    const { session, tokenizer: selected } = this.selectedScan();
    const tokenizer =
      session.overrides.tokenizer ?? tokenizerOf((await this.store.skim(found)).main.model ?? '') ?? selected;
    return { conversation: await this.store.count(found, tokenizer), tokenizer };
  }
}

function usageNotices(conversations: readonly ConversationSummary[]): string[] {
  const lacking = conversations.filter(({ chain }) => chain.usageLogged !== 'all');
  return [...groupBy(lacking, ({ hostLabel }) => hostLabel)].map(
    ([host, own]) => t`${host} has not logged all the usage of ${counted(own.length, 'conversation')}.`,
  );
}

function summaryOf({
  source,
  host,
  main,
  threads,
  subagents,
  title,
  startedAt,
  skippedLines,
}: Conversation): ConversationSummary {
  const usage = { ...usageOf([main]), subagents: subagents.size, chain: usageOf(threads) };
  return {
    id: source.id,
    host: host.id,
    hostLabel: host.label,
    model: main.model ?? null,
    title,
    startedAt,
    updatedAt: source.updatedAt,
    ...usage,
    skippedLines,
  };
}

import { t } from '@vscode/l10n';
import { groupBy, sum } from '../formats/values';
import type { Conversation } from './conversation';
import { requestIdentityOf } from './request';
import { usageOf } from './usage';

const FEWEST_RUNS = 5;
const MOST_COSTLIER_SHARE = 0.2;

/**
 * One task done two ways. `growth` is what the task added to the main context, and `chain` is all reported usage,
 * subagents included, or null where the log lacks some.
 */
export interface PairedRun {
  group: string;
  before: { id: string; growth: number; chain: number | null };
  after: { id: string; growth: number; chain: number | null };
}

export interface GroupResult {
  group: string;
  runs: number;
  /** Mean growth of the main context. */
  before: number;
  after: number;
  /** In percent, to one decimal. */
  saving: number;
  costlier: number;
  /** Mean tokens of the whole chain, which delegating usually raises. */
  chainBefore: number | null;
  chainAfter: number | null;
  verdict: 'adopt' | 'reject' | 'too-few-runs';
}

export interface Comparison {
  groups: GroupResult[];
  all: GroupResult;
  /** The runs in which the second way grew the main context more. */
  costlier: PairedRun[];
  /** The ids of the conversations that are in more than one run. */
  reused: string[];
}

/** What a comparison needs of a conversation. */
export interface Outline {
  id: string;
  growth: number;
  /** A request that may be a copy also goes by its original's identity. */
  requests: { identities: string[]; tokens: number; growthBefore: number }[];
  /** The usage that is logged only as sums. Null where the log lacks some. */
  summed: number | null;
}

export function outlineOf({ source, main, threads }: Conversation): Outline {
  const requests = threads.flatMap((thread) =>
    thread.requests.map((request) => ({
      identities: [requestIdentityOf(request), ...(request.originalId ? [request.originalId] : [])],
      tokens: request.isCopy ? 0 : request.used.input + request.used.output,
      growthBefore: thread === main ? request.growthBefore : 0,
    })),
  );
  const totals = threads.flatMap((thread) => thread.totals);
  const summed = usageOf(threads).usageLogged === 'all' ? sum(totals, ({ input, output }) => input + output) : null;
  return { id: source.id, growth: main.growth, requests, summed };
}

/** Two forks of one conversation share a start, which belongs to neither way of working. */
export function pairOf(group: string, before: Outline, after: Outline): PairedRun {
  const sideOf = ({ id, growth, requests, summed }: Outline, other: Outline): PairedRun['before'] => {
    const others = new Set(other.requests.flatMap(({ identities }) => identities));
    const isShared = ({ identities }: Outline['requests'][number]): boolean =>
      identities.some((identity) => others.has(identity));
    const start = requests.filter(isShared).reduce((most, { growthBefore }) => Math.max(most, growthBefore), 0);
    const own = sum(requests, (request) => (isShared(request) ? 0 : request.tokens));
    return { id, growth: growth - start, chain: summed === null ? null : own + summed };
  };
  return { group, before: sideOf(before, after), after: sideOf(after, before) };
}

/** A change is adopted after at least 5 paired runs, if it saves on average and at most 20% of the runs cost more. */
export function compareRuns(runs: readonly PairedRun[]): Comparison {
  const ids = runs.flatMap(({ before, after }) => [before.id, after.id]);
  return {
    groups: Array.from(
      groupBy(runs, ({ group }) => group),
      ([group, own]) => resultOf(group, own),
    ),
    all: resultOf(t`All`, runs),
    costlier: runs.filter(costsMore),
    reused: [...new Set(ids.filter((id, index) => ids.indexOf(id) < index))],
  };
}

function resultOf(group: string, runs: readonly PairedRun[]): GroupResult {
  const mean = (side: 'before' | 'after', figure: 'growth' | 'chain'): number =>
    sum(runs, (run) => run[side][figure] ?? 0) / Math.max(runs.length, 1);
  const chainOf = (side: 'before' | 'after'): number | null =>
    runs.some((run) => run[side].chain === null) ? null : Math.round(mean(side, 'chain'));
  const before = mean('before', 'growth');
  const after = mean('after', 'growth');
  const costlier = runs.filter(costsMore).length;
  const isBetter = after < before && costlier <= MOST_COSTLIER_SHARE * runs.length;
  const verdict = isBetter ? 'adopt' : 'reject';
  return {
    group,
    runs: runs.length,
    before: Math.round(before),
    after: Math.round(after),
    saving: before === 0 ? 0 : Math.round(1000 * (1 - after / before)) / 10,
    costlier,
    chainBefore: chainOf('before'),
    chainAfter: chainOf('after'),
    verdict: runs.length < FEWEST_RUNS ? 'too-few-runs' : verdict,
  };
}

function costsMore({ before, after }: PairedRun): boolean {
  return after.growth > before.growth;
}

import { once } from '../cache/once';
import { ReadingCache } from '../cache/readings';
import type { Files } from '../files/files';
import { joined, sum } from '../formats/values';
import { Reader } from '../hosts/common/reader';
import { SeenFiles } from '../hosts/common/seen-files';
import { type EntriesOf, type Kind, KINDS } from '../hosts/kinds';
import type { LoadedServer } from '../hosts/kinds/server';
import type { Skill } from '../hosts/kinds/skill';
import type { Model } from '../hosts/models';
import type { Piece } from '../hosts/piece';
import type { Problem } from '../hosts/problem';
import type { BuiltIn, OwnPart } from '../hosts/own-part';
import { fromO200k } from '../tokens/claude-estimate';
import type { Tokenizer } from '../tokens/tokenizers';
import { baselineItem, type Cost, type Item } from './cost';
import type { ServerStatus } from './server-status';
import type { KeyedHook } from './hooks';
import type { Verified } from './observed';
import type { Session } from './session';
import {
  costOfKind,
  costOfRest,
  countingOf,
  entriesOf,
  hooksOf,
  ownPartOf,
  type ScanContext,
  serversOf,
  settingsDigestOf,
  setupOf,
} from './steps';
import { unreadAmong } from './unread';

export interface Totals {
  /** The host's own part as the user has configured it, or null where nobody has measured it. */
  baseline: number | null;
  /** With the baseline. */
  resident: number;
  onDemand: number;
}

/**
 * What a session sends before the user types, for files that do not change.
 * Nothing is read or counted until it is asked for, and then only for the kinds that the answer needs.
 */
export class Scan {
  readonly session: Session;
  readonly totals: Readonly<Totals>;

  constructor(
    private readonly files: Files,
    private readonly context: ScanContext,
    private readonly cache: ReadingCache,
    /** What is wrong with our own files, such as the project file. */
    private readonly ownProblems: () => Problem[],
  ) {
    this.session = context.session;
    const resident = (): number => (this.hostItem()?.resident ?? 0) + sum(this.costs(), (cost) => cost.resident());
    const onDemand = (): number => sum(this.costs(), (cost) => cost.onDemand());
    this.totals = lazyTotals(() => this.baseline(), resident, onDemand);
  }

  /** The same array for as long as the files that it comes from are unchanged. */
  readonly entries: EntriesOf = <K extends Kind>(kind: K) =>
    this.reader().cached(entriesOf<K>, this.session.host, kind);

  /** The same object for as long as what is sent for the kind is unchanged. Commands are in the cost of skills. */
  cost(kind: Kind): Cost {
    return this.reader().cached(costOfKind, kind, this.context);
  }

  get skills(): readonly Skill[] {
    return this.entries('skill');
  }

  get servers(): ServerStatus[] {
    return this.reader().cached(serversOf, this.session.host, this.context.catalogs);
  }

  /** The hooks that can add to the first request. */
  get hooks(): readonly KeyedHook[] {
    return this.reader().cached(hooksOf, this.session.host);
  }

  /** Differs after any edit to the host's settings, even of one that we do not know. */
  get settingsDigest(): string {
    return this.reader().cached(settingsDigestOf, this.session.host);
  }

  /** What the host's own part consists of, where that is measured. */
  get builtIns(): readonly BuiltIn[] {
    return this.ownPart().builtIns ?? [];
  }

  /** What verifying has shown, while the config and the host's version are as they were then. */
  get verified(): Verified | undefined {
    return this.context.observed().verified;
  }

  get model(): Model {
    return this.reader().cached(countingOf, this.session).model;
  }

  get tokenizer(): Tokenizer {
    return this.reader().cached(countingOf, this.session).tokenizer;
  }

  get defersTools(): boolean {
    return this.ownPart().defersTools;
  }

  /** The host's own part, and then each kind's items. Their sums are the totals. */
  get items(): Item[] {
    return this.allItems();
  }

  get problems(): Problem[] {
    return [...this.reading().problems, ...this.ownProblems()];
  }

  /** The problems of the host's files and folders that the totals lack. */
  get unread(): Problem[] {
    return unreadAmong(this.reading().problems);
  }

  /** The files that the host reads. */
  get seen(): SeenFiles {
    return this.reading().seen;
  }

  /** Each path by which the host reaches this file while it looks for entries of these kinds. */
  pathsTo(realFile: string, kinds: readonly Kind[]): string[] {
    const reader = this.reader();
    for (const kind of kinds) reader.cached(entriesOf, this.session.host, kind);
    return reader.seen.pathsTo(realFile);
  }

  /** What `compute` gave `owner` in an earlier scan, if no file that these kinds come from has changed since. */
  whileUnchanged<Value>(kinds: readonly Kind[], owner: object, compute: () => Value): Value {
    return this.cache.callOf(owner, [this.context]).over(this.files, (files) => {
      const reader = this.reader(files);
      for (const kind of kinds) reader.cached(costOfKind, kind, this.context);
      return compute();
    });
  }

  /** What the host would send for these servers in place of its own, deferring as it does now. */
  piecesFor(servers: readonly LoadedServer[]): Piece[] {
    const setup = { ...setupOf(this.reader(), this.session), toolSearch: this.defersTools };
    return this.session.host.kinds.server?.render(servers, setup) ?? [];
  }

  private readonly costs = once(() => {
    const kinds = Object.keys(this.session.host.kinds) as Kind[];
    return [...kinds.map((kind) => this.cost(kind)), this.reader().cached(costOfRest, this.context)];
  });

  private readonly hostItem = once((): Item | undefined => {
    if (this.baseline() === null) return undefined;
    const corrections = this.costs().flatMap((cost) => cost.corrections());
    return baselineItem(this.session.host, this.recordedBaseline() ?? 0, corrections);
  });

  private readonly allItems = once(() => {
    const host = this.hostItem();
    return joined([host ? [host] : [], ...this.costs().map((cost) => cost.items())]);
  });

  private readonly reading = once((): { problems: Problem[]; seen: SeenFiles } => {
    const reader = this.reader();
    for (const kind of KINDS) reader.cached(entriesOf, this.session.host, kind);
    reader.cached(serversOf, this.session.host, this.context.catalogs);
    // Every kind brings the problems of the settings with it.
    return { problems: [...new Set(reader.problems)], seen: reader.seen };
  });

  /** What the user's skills push out of the host's own listing is their doing, so it does not lower this. */
  private baseline(): number | null {
    const recorded = this.recordedBaseline();
    const [verified] = this.reader().cached(costOfRest, this.context).corrections();
    return verified ? (recorded ?? 0) + verified.resident : recorded;
  }

  private recordedBaseline(): number | null {
    const { baseline } = this.ownPart();
    return baseline === null ? null : fromO200k(this.tokenizer, baseline);
  }

  /** Long work that reads no file calls this now and then, so that a keystroke can overtake it. It may throw. */
  readonly checkpoint = (): void => this.context.checkpoint?.();

  private ownPart(): OwnPart {
    return this.reader().cached(ownPartOf, this.context);
  }

  private reader(files = this.files): Reader {
    this.checkpoint();
    return new Reader(files, this.session.place, this.session.host.label, this.cache);
  }
}

/** A saving needs only the resident total, and most text is on demand. */
function lazyTotals(baseline: () => number | null, resident: () => number, onDemand: () => number): Totals {
  return {
    get baseline() {
      return baseline();
    },
    get resident() {
      return resident();
    },
    get onDemand() {
      return onDemand();
    },
  };
}

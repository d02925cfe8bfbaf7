import { setImmediate as nextTurn } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { MeasureProgress } from '../engine/workspace/measurements';
import { type RemoteEngine, type RunningEngine, startEngine } from '../engine/worker/remote';
import type { Choices, FileAnnotations, HostKeeping, Report, Summary } from '../engine/report/report';
import type { Settings } from '../engine/settings';
import { openSkillFiles } from './active-file';
import { Busy } from './busy';
import { type Picks, readPicks, readSettings, SECTION, writePicks } from './settings';
import { signInsOf } from './sign-ins';

const TYPING_PAUSE_MS = 250;

/** What is always on screen: the gauge's figures, the diagnostics and the lenses. */
export interface Overview {
  summary: Summary;
  annotations: FileAnnotations[];
  /** The host that the files now point to, while another is kept. */
  offeredHost?: HostKeeping['instead'];
}

/**
 * What the panel, a command or a code action needs as well.
 * It prices every offer and lists every skill, so it is fetched only for them.
 */
export interface Details extends Overview {
  report: Report;
  choices: Choices;
}

/** The engine and its latest answer. Everything on screen is drawn from this one state. */
export class Model {
  overview?: Overview;
  /** Kept up to date while the panel is visible. Otherwise it is dropped at each change, until `current` is called. */
  details?: Details;
  /** Why there is no overview, if something went wrong. */
  message?: string;
  /** The servers that are being measured. */
  measuring: string[] = [];
  /** While the panel compares hosts, an edit counts even if no host in use reads the file. */
  isEveryHostShown = false;
  isPanelVisible = false;

  private readonly changed = new vscode.EventEmitter<void>();
  private readonly progressed = new vscode.EventEmitter<MeasureProgress>();
  private readonly edited = new vscode.EventEmitter<void>();
  private readonly started = new vscode.EventEmitter<void>();
  private readonly busyChanged = new vscode.EventEmitter<void>();
  readonly busy = new Busy(() => this.busyChanged.fire());
  readonly onBusyChange = this.busyChanged.event;
  readonly onChange = this.changed.event;
  readonly onProgress = this.progressed.event;
  /** Fires at once on a keystroke, ahead of the next overview. */
  readonly onEdit = this.edited.event;
  /** A new engine knows nothing of what an earlier one was told. */
  readonly onStart = this.started.event;

  private running?: RunningEngine;
  private isReadingConversation = false;
  private isUpdateQueued = false;
  private timer?: NodeJS.Timeout;
  /** Updates and fetches run one after another, so that an older answer never replaces a newer one. */
  private queue: Promise<void> = Promise.resolve();
  /** The engine starts once activation is over, since a thread that is starting takes the CPU from it. */
  readonly ready = nextTurn().then(() => this.reconfigure());

  constructor(
    readonly context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
  ) {}

  /** Absent in a window with no folder, and from a crash until `reconfigure`. */
  get engine(): RemoteEngine | undefined {
    return this.running?.engine;
  }

  reconfigure(): void {
    const settings = readSettings(this.context);
    if (!settings) {
      void this.stop();
      return this.show({});
    }
    if (this.running) void this.running.engine.configure(settings);
    else {
      this.running = this.start(settings);
      this.running.onCrash((error) => {
        this.running = undefined;
        this.fail(error);
      });
      this.started.fire();
    }
    this.updateSoon(0);
  }

  /** For work that needs no workspace. A window with no folder gets an engine for just that long. */
  async withEngine<T>(use: (engine: RemoteEngine) => Promise<T>): Promise<T> {
    if (this.engine) return use(this.engine);
    const borrowed = this.start({ roots: [this.context.extensionPath], translationsFile: vscode.l10n.uri?.fsPath });
    return use(borrowed.engine).finally(() => borrowed.stop());
  }

  async pick(picks: Picks): Promise<void> {
    await writePicks(this.context, picks);
    this.reconfigure();
  }

  /** Without an id, the host is detected. A host gets back the model that was last picked for it. */
  pickHost(host: string | undefined): Promise<void> {
    const { keptHost, models } = readPicks(this.context);
    if (host === undefined) return this.pick({ host, keptHost: undefined, model: undefined });
    // To look at another host and come back is no choice, and must not end the offers to switch.
    const isBack = host === keptHost && vscode.workspace.getConfiguration(SECTION).get('host') === 'auto';
    return this.pick({ host: isBack ? undefined : host, model: models?.[host] });
  }

  /** Either answer ends the offer. To stay with a host makes it the user's own choice. */
  answerHostOffer(isAccepted: boolean): Promise<void> | undefined {
    const offered = this.overview?.offeredHost?.id;
    if (offered === undefined) return undefined;
    if (!isAccepted) return this.pick({ host: this.overview?.summary.host, model: readSettings(this.context)?.model });
    return this.pick({ keptHost: offered, model: readPicks(this.context).models?.[offered] });
  }

  pickModel(model: string): Promise<void> {
    const { models } = readPicks(this.context);
    const host = this.overview?.summary.host;
    return this.pick({ model, models: host ? { ...models, [host]: model } : models });
  }

  async setBuffer(document: vscode.TextDocument, text: string | null): Promise<void> {
    const isRead = await this.engine?.setBuffer(document.uri.fsPath, text);
    if (!isRead && !this.isEveryHostShown) return;
    this.edited.fire();
    this.updateSoon(TYPING_PAUSE_MS);
  }

  async refresh(where: 'everywhere' | 'outside'): Promise<void> {
    if (await this.engine?.refresh(where)) this.updateSoon(0);
  }

  /** The budget is never held up by a long transcript: its figures follow once it is read. */
  async followConversation(): Promise<void> {
    if (this.isReadingConversation) return;
    this.isReadingConversation = true;
    const hasGrown = await this.engine?.readNewest().catch((error: Error) => this.log.error(error));
    this.isReadingConversation = false;
    if (hasGrown) this.updateSoon(0);
  }

  setMeasuring(names: string[]): void {
    this.measuring = names;
    this.changed.fire();
  }

  setPanelVisible(isVisible: boolean): void {
    const hasAppeared = isVisible && !this.isPanelVisible;
    this.isPanelVisible = isVisible;
    if (hasAppeared && !this.details) void this.current().then(() => this.changed.fire());
  }

  updateSoon(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.updateNow(), delayMs);
  }

  /** The details, with every change so far in them. */
  async current(): Promise<Details | undefined> {
    await this.ready;
    if (this.timer) this.updateNow();
    this.enqueue(async (engine) => {
      if (this.overview) this.details ??= await this.busy.during(detailsOf(engine, this.overview));
    });
    await this.queue;
    return this.details;
  }

  async stop(): Promise<void> {
    clearTimeout(this.timer);
    const { running } = this;
    this.running = undefined;
    await running?.stop();
  }

  private start(settings: Settings): RunningEngine {
    return startEngine(this.context.asAbsolutePath('dist/worker.js'), settings, {
      ...signInsOf(this.context),
      progress: (progress) => this.progressed.fire(progress),
    });
  }

  private updateNow(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    // An update that has not started yet will see this change too.
    if (this.isUpdateQueued) return;
    this.isUpdateQueued = true;
    this.queue = this.queue.then(() => {
      this.isUpdateQueued = false;
    });
    this.enqueue((engine) => this.busy.during(this.update(engine)));
  }

  private enqueue(work: (engine: RemoteEngine) => Promise<void>): void {
    this.queue = this.queue.then(async () => {
      const { engine } = this;
      if (!engine) return;
      try {
        await work(engine);
      } catch (error) {
        // An engine that has been stopped or replaced has nothing more to say.
        if (engine === this.engine) this.fail(error as Error);
      }
    });
  }

  private async update(engine: RemoteEngine): Promise<void> {
    // Nothing is written unasked in a workspace that the user has not trusted.
    if (vscode.workspace.isTrusted) await engine.refreshIndexes();
    const offeredHost = await this.keepHost(engine);
    const [summary, annotations] = await Promise.all([engine.summary(), engine.annotations(openSkillFiles())]);
    const overview = { summary, annotations, offeredHost };
    const details = this.isPanelVisible ? await detailsOf(engine, overview) : undefined;
    this.show({ overview, details });
    void this.followConversation();
  }

  /** Gives the host to offer in place of the kept one. */
  private async keepHost(engine: RemoteEngine): Promise<Overview['offeredHost']> {
    const before = readPicks(this.context).keptHost;
    const keeping = await engine.keepHost();
    // A pick that was made meanwhile is newer than this answer.
    const isCurrent = readPicks(this.context).keptHost === before;
    if (keeping && keeping.kept !== before && isCurrent) await writePicks(this.context, { keptHost: keeping.kept });
    return keeping?.instead;
  }

  private fail(error: Error): void {
    this.log.error(error);
    this.show({ message: t`The budget could not be computed. The Context Budget output channel has the cause.` });
  }

  private show({ overview, details, message }: Pick<Model, 'overview' | 'details' | 'message'>): void {
    this.overview = overview;
    this.details = details;
    this.message = message;
    this.changed.fire();
  }
}

async function detailsOf(engine: RemoteEngine, overview: Overview): Promise<Details> {
  const [report, choices] = await Promise.all([engine.report({ wait: false }), engine.choices()]);
  return { ...overview, report, choices };
}

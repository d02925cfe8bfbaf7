import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { panelHtml } from '../engine/editor/panel-html';
import type {
  Answers,
  BusyMessage,
  PanelAction,
  PanelCommand,
  PanelState,
  Question,
} from '../engine/editor/panel-messages';
import type { Preview } from '../engine/report/report';
import type { Verification } from '../engine/verify/verification';
import { Busy } from './busy';
import { latestOnly } from './latest-only';
import type { Model } from './model';
import { readPicks, readSettings, SECTION } from './settings';

const VIEW_TYPE = 'contextBudget.panel';
const OPTIONS: vscode.WebviewOptions = { enableScripts: true, localResourceRoots: [] };

const COMMANDS: Record<PanelCommand, [command: string, ...args: string[]]> = {
  convertSkills: ['contextBudget.convertSkills'],
  shapeResults: ['contextBudget.shapeResults'],
  chooseFix: ['contextBudget.chooseFix'],
  undo: ['contextBudget.undo'],
  trust: ['workbench.trust.manage'],
  budget: ['workbench.action.openSettings', `${SECTION}.budget`],
  openFolder: ['vscode.openFolder'],
  inspectRequest: ['contextBudget.inspectRequest'],
  verify: ['contextBudget.verify'],
  showLog: ['contextBudget.showLog'],
};

export class Panel implements vscode.Disposable {
  private view?: vscode.WebviewPanel;
  private preview?: Preview;
  /** How many previews are being worked out. */
  private planning = 0;
  private wantedTab?: PanelState['wantedTab'];
  private verification?: Verification;
  private question?: Question;
  private answers: Answers = {};
  private readonly answering = new Busy(() => this.postBusy());
  /** Every server of the measuring under way, done or not. */
  private readonly serversInRound = new Set<string>();
  /** A panel that was opened only to show a preview goes away with it. */
  private isOnlyForPreview = false;
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly model: Model,
  ) {
    this.subscriptions = [
      model.onChange(() => this.update()),
      model.onBusyChange(() => this.postBusy()),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (view) => Promise.resolve(this.adopt(view)),
      }),
    ];
  }

  open(column = vscode.ViewColumn.Active): void {
    this.isOnlyForPreview = false;
    if (this.view) this.view.reveal();
    else
      this.adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Context Budget', column, {
          ...OPTIONS,
          retainContextWhenHidden: true,
        }),
      );
  }

  showTab(id: string): void {
    this.wantedTab = { id, count: (this.wantedTab?.count ?? 0) + 1 };
    this.preview = undefined;
    this.open();
    this.post();
  }

  /** Shows progress meanwhile. A preview on screen is out of date until the next one comes, and cannot be applied. */
  async whilePlanning<T>(plan: () => Promise<T>): Promise<T> {
    this.planning++;
    this.post();
    const progress = { location: vscode.ProgressLocation.Window, title: t`Working out the fix…` };
    try {
      return await vscode.window.withProgress(progress, plan);
    } finally {
      this.planning--;
      // The caller shows the new preview first, so that the old one is never offered in between.
      setTimeout(() => this.post());
    }
  }

  showPreview(preview: Preview): void {
    const isOnlyForPreview = this.isOnlyForPreview || !this.view;
    this.preview = preview;
    this.open(vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active);
    this.isOnlyForPreview = isOnlyForPreview;
    this.post();
  }

  showVerification(verification: Verification): void {
    this.verification = verification;
    this.open();
    this.post();
  }

  closePreview(): Preview | undefined {
    const { preview } = this;
    this.preview = undefined;
    if (this.isOnlyForPreview) this.view?.dispose();
    this.post();
    return preview;
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private adopt(view: vscode.WebviewPanel): void {
    // A panel from before a reload is restored only when its tab is shown, which may be after another was opened.
    if (this.view) return void view.dispose();
    this.view = view;
    view.iconPath = {
      light: vscode.Uri.joinPath(this.context.extensionUri, 'media/panel-light.svg'),
      dark: vscode.Uri.joinPath(this.context.extensionUri, 'media/panel-dark.svg'),
    };
    view.webview.options = OPTIONS;
    view.webview.html = pageOf(this.context);
    view.webview.onDidReceiveMessage((action: PanelAction) => this.act(action));
    view.onDidChangeViewState(() => this.update());
    view.onDidDispose(() => {
      this.view = undefined;
      this.preview = undefined;
      this.verification = undefined;
      this.wantedTab = undefined;
      this.update();
    });
  }

  private post(): void {
    const { overview, details, message, measuring: names } = this.model;
    if (names.length === 0) this.serversInRound.clear();
    for (const name of names) this.serversInRound.add(name);
    if (!this.view?.visible) return;
    // The details of a panel that has just appeared are on their way. Until then it keeps what it shows.
    if (overview && !details) return;
    const measuring = { names, done: this.serversInRound.size - new Set(names).size };
    const markedOff = details?.choices.hasEditorSwitches ? (readPicks(this.context).serversOff ?? []) : undefined;
    const editor = details && {
      choices: details.choices,
      isTrusted: vscode.workspace.isTrusted,
      measuring,
      markedOff,
      offeredHost: details.offeredHost,
    };
    const hasNoFolder = !readSettings(this.context);
    void this.view.webview.postMessage({
      report: details?.report,
      hasNoFolder,
      failure: message,
      editor,
      preview: this.preview,
      isPlanning: this.planning > 0,
      wantedTab: this.wantedTab,
      verification: this.verification,
      answers: this.answers,
    } satisfies PanelState);
    this.postBusy();
  }

  /** This goes apart from the state, which is large, and which a panel that has just appeared is still waiting for. */
  private postBusy(): void {
    const busy = this.model.busy.isOn ? 'report' : this.answering.isOn ? 'answers' : 'nothing';
    if (this.view?.visible) void this.view.webview.postMessage({ busy } satisfies BusyMessage);
  }

  /** The report goes out at once, and what the shown tab needs follows when it is ready. */
  private update(): void {
    const isVisible = this.view?.visible === true;
    this.model.setPanelVisible(isVisible);
    this.model.isEveryHostShown = isVisible && ['hosts', 'package', 'folders'].includes(this.question?.tab ?? '');
    this.post();
    this.fetchAnswers();
  }

  private readonly fetchAnswers = latestOnly(async () => {
    const { question, model } = this;
    if (!question || !model.engine || !this.view?.visible) return;
    const answers = await this.answering
      .during(model.engine.answer(question))
      .catch((error: Error) => model.log.error(error));
    if (!answers || Object.keys(answers).length === 0) return;
    this.answers = { ...this.answers, ...answers };
    this.post();
  });

  private act(action: PanelAction): unknown {
    const { model } = this;
    const { executeCommand } = vscode.commands;
    switch (action.type) {
      case 'ask':
        this.question = action.question;
        return this.update();
      case 'open':
        return this.reveal(action.file, action.line);
      case 'choose': {
        const { host, model: modelId, folder } = action;
        if (host) return model.pickHost(host);
        return modelId ? model.pickModel(modelId) : model.pick({ folder });
      }
      case 'answer-host-offer':
        return model.answerHostOffer(action.isAccepted);
      case 'start-in':
        return this.startIn(action.folder, action.host);
      case 'measure':
        return executeCommand('contextBudget.measure', action.names);
      case 'signIn':
      case 'importTools':
        return executeCommand(`contextBudget.${action.type}`, action.name);
      case 'cancel-measuring':
        return model.engine?.cancelMeasuring();
      case 'retry':
        return model.reconfigure();
      case 'mark-off': {
        const others = (readPicks(this.context).serversOff ?? []).filter((name) => name !== action.name);
        return model.pick({ serversOff: action.isOff ? [...others, action.name] : others });
      }
      case 'preview':
        return executeCommand('contextBudget.previewFix', action.request);
      case 'apply':
        return this.planning === 0 && executeCommand('contextBudget.applyFix');
      case 'switch-off':
        return executeCommand('contextBudget.switchOff', action.kind, action.name);
      case 'ignore':
        return executeCommand('contextBudget.ignoreFinding', action.ignoring);
      case 'show-rule':
        return executeCommand('contextBudget.showRule', action.rule);
      case 'close-preview':
        return this.closePreview();
      case 'close-verification':
        this.verification = undefined;
        return this.post();
      case 'command':
        return executeCommand(...COMMANDS[action.command]);
    }
  }

  private async startIn(reported: string, host: string): Promise<void> {
    const { model } = this;
    const folder = await model.engine?.locate(reported);
    if (host !== model.overview?.summary.host) await model.pickHost(host);
    await model.pick({ folder });
    this.showTab('budget');
  }

  private async reveal(reported: string, line: number): Promise<void> {
    const file = await this.model.engine?.locate(reported);
    if (file === undefined) return;
    const uri = vscode.Uri.file(file);
    if ((await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory)
      return vscode.commands.executeCommand('revealInExplorer', uri);
    const viewColumn =
      this.view?.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
    await vscode.window.showTextDocument(uri, {
      selection: new vscode.Range(line - 1, 0, line - 1, 0),
      viewColumn,
      preview: true,
    });
  }
}

/**
 * The page in the editor's language.
 * In one that we have no translation for it is English, and says so to screen readers.
 */
export function pageOf(context: vscode.ExtensionContext, state?: PanelState): string {
  const { bundle } = vscode.l10n;
  return panelHtml(context.asAbsolutePath('dist'), state, bundle && { language: vscode.env.language, bundle });
}

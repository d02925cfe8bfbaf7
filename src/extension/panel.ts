import * as vscode from 'vscode';
import { panelHtml } from '../engine/panel-html';
import type { PanelAction, PanelState } from '../engine/panel-messages';
import type { Preview } from '../engine/report';
import type { Model } from './model';
import { readPicks, SECTION } from './settings';

const VIEW_TYPE = 'contextBudget.panel';
const OPTIONS: vscode.WebviewOptions = { enableScripts: true, localResourceRoots: [] };

const COMMANDS: Record<Extract<PanelAction, { type: 'command' }>['command'], [command: string, ...args: string[]]> = {
  convertSkills: ['contextBudget.convertSkills'],
  restoreSkills: ['contextBudget.restoreSkills'],
  undo: ['contextBudget.undo'],
  trust: ['workbench.trust.manage'],
  budget: ['workbench.action.openSettings', `${SECTION}.budget`],
};

export class Panel implements vscode.Disposable {
  private view?: vscode.WebviewPanel;
  private preview?: Preview;
  private tab?: string;
  /** A panel that was opened only to show a preview goes away with it. */
  private isBorrowed = false;
  private readonly subscriptions: vscode.Disposable[];

  constructor(private readonly context: vscode.ExtensionContext, private readonly model: Model) {
    this.subscriptions = [
      model.onChange(() => this.post()),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel: (view) => Promise.resolve(this.adopt(view)) }),
    ];
  }

  open(column = vscode.ViewColumn.Active): void {
    this.isBorrowed = false;
    if (this.view) this.view.reveal();
    else this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Context Budget', column, { ...OPTIONS, retainContextWhenHidden: true }));
  }

  showPreview(preview: Preview): void {
    const isBorrowed = this.isBorrowed || !this.view;
    this.preview = preview;
    this.open(vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active);
    this.isBorrowed = isBorrowed;
    this.post();
  }

  closePreview(): Preview | undefined {
    const { preview } = this;
    this.preview = undefined;
    if (this.isBorrowed) this.view?.dispose();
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
    view.iconPath = { light: vscode.Uri.joinPath(this.context.extensionUri, 'media/panel-light.svg'), dark: vscode.Uri.joinPath(this.context.extensionUri, 'media/panel-dark.svg') };
    view.webview.options = OPTIONS;
    view.webview.html = panelHtml(this.context.asAbsolutePath('dist'));
    view.webview.onDidReceiveMessage((action: PanelAction) => this.act(action));
    view.onDidChangeViewState(() => this.post());
    view.onDidDispose(() => (this.view = this.preview = undefined));
  }

  private post(): void {
    void this.state().then((state) => this.view?.visible && this.view.webview.postMessage(state));
  }

  private async state(): Promise<PanelState> {
    const comparison = this.tab === 'hosts' && this.view?.visible ? await this.model.engine?.compareHosts() : undefined;
    const { snapshot, message, measuring } = this.model;
    const markedOff = snapshot?.choices.hasEditorSwitches ? (readPicks(this.context).serversOff ?? []) : undefined;
    const editor = snapshot && { choices: snapshot.choices, isTrusted: vscode.workspace.isTrusted, measuring, markedOff };
    return { report: snapshot?.report, message, editor, preview: this.preview, comparison };
  }

  private act(action: PanelAction): unknown {
    const { model } = this;
    const { executeCommand } = vscode.commands;
    switch (action.type) {
      case 'show':
        this.tab = action.tab;
        return this.post();
      case 'open':
        return this.reveal(action.file, action.line);
      case 'choose': {
        const { host, model: modelId, folder } = action;
        return model.pick(host ? { host, model: undefined } : modelId ? { model: modelId } : { folder });
      }
      case 'measure':
        return executeCommand('contextBudget.measure', action.names);
      case 'cancel-measuring':
        return model.engine?.cancelMeasuring();
      case 'mark-off': {
        const others = (readPicks(this.context).serversOff ?? []).filter((name) => name !== action.name);
        return model.pick({ serversOff: action.isOff ? [...others, action.name] : others });
      }
      case 'preview':
        return executeCommand('contextBudget.previewFix', action.request);
      case 'apply':
        return executeCommand('contextBudget.applyFix');
      case 'close-preview':
        return this.closePreview();
      case 'command':
        return executeCommand(...COMMANDS[action.command]);
    }
  }

  private async reveal(reported: string, line: number): Promise<void> {
    const file = await this.model.engine?.locate(reported);
    if (file === undefined) return;
    const uri = vscode.Uri.file(file);
    if ((await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory) return vscode.commands.executeCommand('revealInExplorer', uri);
    const viewColumn = this.view?.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
    await vscode.window.showTextDocument(uri, { selection: new vscode.Range(line - 1, 0, line - 1, 0), viewColumn, preview: true });
  }
}

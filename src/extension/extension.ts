import { config } from '@vscode/l10n';
import * as vscode from 'vscode';
import { registerCodeActions } from './code-actions';
import { registerCodeLenses } from './code-lenses';
import { registerCommands } from './commands';
import { showDiagnostics } from './diagnostics';
import { followEditorTools } from './editor-tools';
import { announceRecoveries } from './fixes';
import { followChanges } from './follow-changes';
import { followFolder } from './follow-folder';
import { Gauge } from './gauge';
import { announceHostOffers } from './host-offer';
import { logChanges } from './log';
import { Model } from './model';
import { Panel } from './panel';

let model: Model | undefined;

export function activate(context: vscode.ExtensionContext): void {
  // The editor's own `l10n` is not there in the engine or the panel, so all three use this package's `t`.
  if (vscode.l10n.bundle) config({ contents: vscode.l10n.bundle });
  const log = vscode.window.createOutputChannel('Context Budget', { log: true });
  model = new Model(context, log);
  const panel = new Panel(context, model);
  context.subscriptions.push(
    log,
    panel,
    logChanges(model),
    announceRecoveries(model),
    announceHostOffers(model),
    new Gauge(model),
    showDiagnostics(model),
    registerCodeActions(model),
    registerCodeLenses(model),
    registerCommands(model, panel),
    followChanges(model),
    followFolder(model),
    followEditorTools(model),
  );
}

/** VS Code waits for this, so no server that is being measured outlives the window. */
export async function deactivate(): Promise<void> {
  await model?.stop();
}

import * as vscode from 'vscode';
import type { Model } from './model';
import { SECTION } from './settings';

const POLL_MS = 2000;
const SETTLE_MS = 150;
const MAY_BE_READ = /\.(md|mdc|txt|jsonc?|toml|code-workspace)$|[\\/]\.env[^\\/]*$/i;
const NEVER_READ = /[\\/](node_modules|\.git)[\\/]/;

/** Keeps the engine in step with edits, saves, the disk and the settings. */
export function followChanges(model: Model): vscode.Disposable {
  const sendBuffer = (document: vscode.TextDocument, isEdit = false): void => {
    if (document.uri.scheme !== 'file' || !MAY_BE_READ.test(document.fileName)) return;
    // On the first keystroke the text arrives before the document is marked as dirty, and a second event follows.
    const isUnsaved = document.isDirty && !document.isClosed;
    // After a save the disk is read first, so that the figures never fall back to the old saved text in between.
    if (!isUnsaved && !isEdit) void model.refresh('everywhere');
    void model.setBuffer(document, isUnsaved ? document.getText() : null);
  };

  let settling: NodeJS.Timeout | undefined;
  const onDisk = ({ path }: vscode.Uri): void => {
    if (NEVER_READ.test(path)) return;
    settling ??= setTimeout(() => {
      settling = undefined;
      void model.refresh('everywhere');
    }, SETTLE_MS);
  };
  const watcher = vscode.workspace.createFileSystemWatcher('**/*');
  // User-level config and transcripts lie outside the workspace, in folders that may not exist yet.
  const poll = setInterval(() => void Promise.all([model.refresh('outside'), model.followConversation()]), POLL_MS);

  const sendUnsaved = (): void => vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).forEach((document) => sendBuffer(document));
  return vscode.Disposable.from(
    model.onStart(sendUnsaved),
    watcher,
    watcher.onDidCreate(onDisk),
    watcher.onDidChange(onDisk),
    watcher.onDidDelete(onDisk),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => sendBuffer(document, contentChanges.length > 0)),
    vscode.workspace.onDidOpenTextDocument((document) => document.isDirty && sendBuffer(document)),
    vscode.workspace.onDidSaveTextDocument(sendBuffer),
    vscode.workspace.onDidCloseTextDocument(sendBuffer),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && model.refresh('everywhere')),
    vscode.workspace.onDidChangeWorkspaceFolders(() => model.reconfigure()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => model.reconfigure()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      // A setting that the user has just changed beats an earlier pick in the panel.
      if (event.affectsConfiguration(`${SECTION}.host`)) void model.pick({ host: undefined, model: undefined });
      else if (event.affectsConfiguration(`${SECTION}.model`)) void model.pick({ model: undefined });
      else if (event.affectsConfiguration(SECTION)) model.reconfigure();
    }),
    { dispose: () => (clearInterval(poll), clearTimeout(settling)) },
  );
}

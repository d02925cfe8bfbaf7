import * as vscode from 'vscode';
import { UNWATCHED } from '../engine/workspace/unwatched';
import { openSkillFiles } from './active-file';
import type { Model } from './model';
import { SECTION } from './settings';

const POLL_MS = 2000;
const SETTLE_MS = 150;
/** The kinds of file that hosts read and fixes edit. */
const ALWAYS_FOLLOWED = /\.(md|mdc|txt|jsonc?|toml|ya?ml|code-workspace)$|[\\/]\.(cursorrules|env[^\\/]*)$/i;

/** Keeps the engine in step with edits, saves, the disk and the settings. */
export function followChanges(model: Model): vscode.Disposable {
  const followed = new WeakSet<vscode.TextDocument>();
  const sendBuffer = async (document: vscode.TextDocument, isEdit = false): Promise<void> => {
    if (document.uri.scheme !== 'file') return;
    if (!followed.has(document)) {
      // An import can bring in any file. Asking first spares the rest, such as source code, a copy on each key.
      const matters =
        ALWAYS_FOLLOWED.test(document.fileName) || (await model.engine?.isRead(document.fileName).catch(() => false));
      if (!matters) return;
      followed.add(document);
    }
    // On the first keystroke the text arrives before the document is marked as dirty, and a second event follows.
    const isUnsaved = document.isDirty && !document.isClosed;
    // After a save the disk is read first, so that the figures never fall back to the old saved text in between.
    if (!isUnsaved && !isEdit) void model.refresh('everywhere');
    void model.setBuffer(document, isUnsaved ? document.getText() : null);
  };

  let settling: NodeJS.Timeout | undefined;
  const onDisk = ({ path }: vscode.Uri): void => {
    if (UNWATCHED.test(path)) return;
    settling ??= setTimeout(() => {
      settling = undefined;
      void model.refresh('everywhere');
    }, SETTLE_MS);
  };
  const watcher = vscode.workspace.createFileSystemWatcher('**/*');
  // User-level config and transcripts lie outside the workspace, in folders that may not exist yet.
  const poll = setInterval(() => void Promise.all([model.refresh('outside'), model.followConversation()]), POLL_MS);

  const sendUnsaved = (): void =>
    vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).forEach((document) => void sendBuffer(document));
  return vscode.Disposable.from(
    model.onStart(sendUnsaved),
    watcher,
    watcher.onDidCreate(onDisk),
    watcher.onDidChange(onDisk),
    watcher.onDidDelete(onDisk),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) =>
      sendBuffer(document, contentChanges.length > 0),
    ),
    vscode.workspace.onDidOpenTextDocument((document) => document.isDirty && sendBuffer(document)),
    vscode.workspace.onDidSaveTextDocument(sendBuffer),
    vscode.workspace.onDidCloseTextDocument(sendBuffer),
    // A skill that is not installed is looked at only while it is on screen.
    vscode.window.onDidChangeVisibleTextEditors(() => openSkillFiles().length > 0 && model.updateSoon(SETTLE_MS)),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && model.refresh('everywhere')),
    vscode.workspace.onDidChangeWorkspaceFolders(() => model.reconfigure()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => model.reconfigure()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      // A setting that the user has just changed beats an earlier pick in the panel.
      if (event.affectsConfiguration(`${SECTION}.host`)) void model.pickHost(undefined);
      else if (event.affectsConfiguration(`${SECTION}.model`)) void model.pick({ model: undefined, models: undefined });
      else if (event.affectsConfiguration(SECTION)) model.reconfigure();
    }),
    { dispose: () => clearInterval(poll) },
    { dispose: () => clearTimeout(settling) },
  );
}

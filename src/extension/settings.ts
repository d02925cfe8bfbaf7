import path from 'node:path';
import * as vscode from 'vscode';
import type { Settings } from '../engine/settings';

export const SECTION = 'contextBudget';

/**
 * What was picked in the panel.
 * It is kept for this workspace on this machine, so that looking at another host edits no settings file.
 */
export interface Picks {
  host?: string;
  /** Without `host`, the one that was detected first. */
  keptHost?: string;
  model?: string;
  /** The model that was last picked for each host. */
  models?: Record<string, string>;
  folder?: string;
  serversOff?: string[];
}

export function readPicks({ workspaceState }: vscode.ExtensionContext): Picks {
  return workspaceState.get<Picks>('picks.v1', {});
}

export function writePicks(context: vscode.ExtensionContext, changes: Picks): Thenable<void> {
  return context.workspaceState.update('picks.v1', { ...readPicks(context), ...changes });
}

/** Undefined in a window with no folder on disk. */
export function readSettings(context: vscode.ExtensionContext): Settings | undefined {
  const folders = (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .map(({ uri, name }) => ({ path: uri.fsPath, name }));
  const [first, ...others] = folders.map((folder) => folder.path);
  if (first === undefined) return undefined;
  const config = vscode.workspace.getConfiguration(SECTION);
  const chosen = <T>(key: string): T | undefined => {
    // A setting beats the project file, so its default must not pass for the user's choice. The Settings
    // editor removes a value that equals the default, so no default may be a value that someone would choose.
    const { workspaceValue, globalValue } = config.inspect<T>(key) ?? {};
    const value = (workspaceValue ?? globalValue) === undefined ? undefined : config.get<T>(key);
    return value && value !== 'auto' ? value : undefined;
  };
  const picks = readPicks(context);
  const toolSearch = chosen<'on' | 'off'>('toolSearch');
  const { workspaceFile } = vscode.workspace;
  const isCursor = /^Cursor\b/.test(vscode.env.appName);
  return {
    roots: [first, ...others],
    folder: picks.folder,
    host: picks.host ?? chosen('host'),
    keptHost: picks.keptHost ?? (isCursor ? 'cursor' : undefined),
    model: picks.model ?? (picks.host && picks.host !== config.get('host') ? undefined : chosen('model')),
    toolSearch: toolSearch && toolSearch === 'on',
    tokenizer: chosen('tokenizer'),
    window: chosen('window'),
    budget: chosen('budget'),
    preset: chosen('preset'),
    // The editor hands out a proxy, which cannot cross to the worker.
    rules: JSON.parse(JSON.stringify(chosen('rules') ?? {})) as Settings['rules'],
    barePointer: chosen('pointers.bare'),
    gateway: { index: chosen('gateway.namesIndex'), installedCli: chosen('gateway.useInstalledCli') },
    timeoutSeconds: chosen('measure.timeoutSeconds'),
    translationsFile: vscode.l10n.uri?.fsPath,
    editorHost: isCursor ? 'cursor' : 'vscode',
    editor: {
      // Cursor's release and user folder say nothing of a VS Code on the same machine.
      version: isCursor ? undefined : vscode.version,
      // In every profile, global storage is `<default profile>/globalStorage/<extension>`.
      userFolder: isCursor ? undefined : path.resolve(context.globalStorageUri.fsPath, '../..'),
      folders,
      profile: chosen('profile'),
      workspaceFile: workspaceFile?.scheme === 'file' ? workspaceFile.fsPath : undefined,
      serversOff: picks.serversOff ?? [],
    },
  };
}

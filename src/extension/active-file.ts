import * as vscode from 'vscode';

/** The file in the active editor, unless it is untitled or virtual. */
export function activeFile(): vscode.Uri | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === 'file' ? uri : undefined;
}

import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Model } from './model';

/** The fixes that have a command, behind one entry of the palette. */
export async function chooseFix({ engine }: Model): Promise<void> {
  const menu = await engine?.menu();
  if (!menu) return;
  const items = menu.fixes.flatMap(({ command }) => command ?? []);
  const picked = await vscode.window.showQuickPick(items, {
    title: t`Choose a fix`,
    placeHolder: t`You see a preview before anything changes`,
    matchOnDetail: true,
  });
  if (picked) await vscode.commands.executeCommand(`contextBudget.${picked.name}`);
}

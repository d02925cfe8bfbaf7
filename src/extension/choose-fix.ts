import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { FixRequest } from '../engine/report/report';
import { riskLabel } from '../engine/report/wording';
import type { FixMenu } from '../fixes/menu';
import type { Details, Model } from './model';

type Item = vscode.QuickPickItem & { name?: string };

/** The fixes that have a command, behind one entry of the palette. Those with something to act on come first. */
export async function chooseFix(model: Model): Promise<void> {
  const details = await model.current();
  if (!details) return;
  const useful: Item[] = [{ label: t`For this set-up`, kind: vscode.QuickPickItemKind.Separator }];
  const others: Item[] = [{ label: t`Nothing to act on here`, kind: vscode.QuickPickItemKind.Separator }];
  for (const fix of details.choices.menu.fixes) {
    if (!fix.command) continue;
    const { name, label, detail } = fix.command;
    if (await applies(fix, details, model)) useful.push({ name, label, detail, description: riskLabel(fix.risk) });
    else others.push({ name, label });
  }
  const picked = await vscode.window.showQuickPick([...useful, ...others], {
    title: t`Choose a fix`,
    placeHolder: t`You see a preview before anything changes`,
    matchOnDetail: true,
  });
  if (picked?.name) await vscode.commands.executeCommand(`contextBudget.${picked.name}`);
}

async function applies(
  { id, command }: FixMenu['fixes'][number],
  { report, choices }: Details,
  { engine }: Model,
): Promise<boolean> {
  const question = command?.asks;
  const canBePlanned = async (...requests: FixRequest[]): Promise<boolean> =>
    Boolean((await engine?.offers(requests))?.length);
  switch (question?.for) {
    case undefined:
      return canBePlanned({ id });
    case 'audience':
      return canBePlanned({ id }, { id, scope: 'user' }, { id, share: true });
    case 'target':
      return report.findings.length > 0;
    case 'skills':
      return question.state === 'convertible'
        ? choices.canConvertSkills
        : choices.skills.some(({ state }) => state === 'hidden');
    case 'servers':
      return report.servers.some(({ measurable, behind, resident }) => measurable && !behind && resident !== 0);
    default:
      return choices.switchables.some(({ kind }) => kind === question?.for);
  }
}

import path from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { FixRequest, Preview, SkillChoice } from '../engine/report/report';
import { compact, counted, roughly, savingOf, typedNumber } from '../engine/report/wording';
import type { CommandQuestion } from '../fixes/fix';
import { skillAt } from './code-actions';
import type { Model, Details } from './model';
import { switchOffRequest } from './switch-off';
import { inert } from './text';

export async function applyFix(
  model: Model,
  { token, title, request, files, estimated, effects: [effect] }: Preview,
  message = effect.saves === 0 ? t`${title}: done.` : t`${title}: done, ${savingOf(effect, roughly({ estimated }))}.`,
): Promise<void> {
  const { engine } = model;
  if (!engine) return;
  // The fix was planned on the text in the editor, so that text must reach the disk first.
  for (const file of await engine.buffersInTheWay(token))
    await vscode.workspace.textDocuments.find(({ fileName }) => fileName === file)?.save();
  const id = await engine.apply(token);
  model.log.info(`Applied ${request.id} to ${JSON.stringify(files.map(({ file }) => file))}`);
  model.updateSoon(0);
  void vscode.window
    .showInformationMessage(inert(message), t`Undo`)
    .then((answer) => answer && vscode.commands.executeCommand('contextBudget.undo', id));
}

/** Takes back the fix with this id, or else the last one. */
export async function undoFix(model: Model, id?: string): Promise<void> {
  const { engine } = model;
  if (!engine) return;
  const [unsaved] = await engine.buffersInTheWayOfUndo(id);
  if (unsaved)
    return void vscode.window.showWarningMessage(
      inert(t`${vscode.workspace.asRelativePath(unsaved)} has unsaved changes. Revert them before undoing the fix.`),
    );
  const { title, files } = await engine.undo({ id });
  model.log.info(`Restored ${JSON.stringify(files)}`);
  model.updateSoon(0);
  void vscode.window.showInformationMessage(inert(t`Undone: ${title}.`));
}

/** Each start of the engine deals with fixes that a crash had left half written. */
export function announceRecoveries(model: Model): vscode.Disposable {
  return model.onStart(async () => {
    // An engine that fails to start is reported in the panel.
    const messages = await model.engine?.recoveries().catch(() => []);
    for (const message of messages ?? []) void vscode.window.showWarningMessage(inert(message));
  });
}

/** The request of the fix that declares this palette command, once the user has answered what it asks. */
export async function commandRequest(
  model: Model,
  name: string,
  files: readonly vscode.Uri[],
  only?: string[],
): Promise<FixRequest | undefined> {
  const details = await model.current();
  const fix = details?.choices.menu.fixes.find(({ command }) => command?.name === name);
  if (!details || !fix) return undefined;
  const question = fix.command?.asks;
  if (!question) return { id: fix.id };
  switch (question.for) {
    case 'skills':
      return skillsRequest(details, fix.id, question, files);
    case 'servers':
      return serversRequest(details, fix.id, question.title);
    case 'target':
      return targetRequest(details, fix.id, question.title);
    case 'audience':
      return audienceRequest(model, fix.id, question.title);
    default:
      return switchOffRequest(model, fix.id, question.for, question.title, only);
  }
}

/** The request for the skills whose files are given, or else for those that the user ticks. */
async function skillsRequest(
  { choices }: Details,
  id: FixRequest['id'],
  { state, title, ifNone }: Extract<CommandQuestion, { for: 'skills' }>,
  files: readonly vscode.Uri[],
): Promise<FixRequest | undefined> {
  const skills = choices.skills.filter((skill) => skill.state === state);
  const chosen =
    files.length > 0
      ? files.flatMap((file) => skillAt(skills, file) ?? skillAt(skills, vscode.Uri.joinPath(file, 'SKILL.md')) ?? [])
      : await tick(skills, title);
  if (chosen?.length === 0 && (files.length > 0 || skills.length === 0)) {
    void vscode.window.showInformationMessage(ifNone);
  }
  if (!chosen?.length) return undefined;
  const scopes = new Set(chosen.map(({ scope }) => scope));
  return {
    id,
    only: chosen.map(({ name }) => name),
    scope: scopes.size > 1 ? 'all' : chosen[0]!.scope,
  };
}

async function tick(skills: readonly SkillChoice[], title: string): Promise<SkillChoice[] | undefined> {
  if (skills.length === 0) return [];
  const items = skills.map((skill) => ({
    label: inert(skill.name),
    description: skill.scope === 'user' ? t`user: affects all your projects` : undefined,
    detail: inert(skill.description),
    picked: skill.scope === 'project',
    skill,
  }));
  return (
    await vscode.window.showQuickPick(items, {
      title,
      canPickMany: true,
      matchOnDetail: true,
      placeHolder: t`You see a preview before anything changes`,
    })
  )?.map(({ skill }) => skill);
}

async function serversRequest(
  { report }: Details,
  id: FixRequest['id'],
  title: string,
): Promise<FixRequest | undefined> {
  const servers = report.servers.filter(({ measurable, behind, resident }) => measurable && !behind && resident);
  // The fix says why there is nothing to move.
  if (servers.length === 0) return { id };
  const items = servers.map(({ name, file, tools, resident }) => {
    const isUsers = file.startsWith('~/') || path.isAbsolute(file);
    const description = [
      counted(tools ?? 0, 'tool'),
      t`${roughly(report) + compact(resident ?? 0)} resident`,
      ...(isUsers ? [t`user: affects all your projects`] : []),
    ].join(' · ');
    return { label: inert(name), description, picked: !isUsers, name, isUsers };
  });
  const picked = await vscode.window.showQuickPick(items, {
    title,
    canPickMany: true,
    placeHolder: t`You see a preview before anything changes`,
  });
  return picked?.length
    ? {
        id,
        only: picked.map(({ name }) => name),
        scope: picked.some(({ isUsers }) => isUsers) ? 'all' : undefined,
      }
    : undefined;
}

/** For a hook. Only the places that the host has are listed. */
async function audienceRequest(
  { engine }: Model,
  id: FixRequest['id'],
  title: string,
): Promise<FixRequest | undefined> {
  const all = [
    { label: t`For me, in this project`, request: { id } },
    { label: t`For me, in all my projects`, request: { id, scope: 'user' as const } },
    { label: t`For everyone on this project`, request: { id, share: true } },
  ];
  const items: typeof all = [];
  for (const item of all) if ((await engine?.offers([item.request]))?.length) items.push(item);
  // With no way to do it, the preview says why.
  if (items.length < 2) return items[0]?.request ?? { id };
  return (
    await vscode.window.showQuickPick(items, { title, placeHolder: t`You see a preview before anything changes` })
  )?.request;
}

async function targetRequest(
  { report }: Details,
  id: FixRequest['id'],
  title: string,
): Promise<FixRequest | undefined> {
  const typed = await vscode.window.showInputBox({
    title,
    prompt: t`The resident tokens that your servers, skills and instruction files may add`,
    value: String(report.budget),
    validateInput: (text) =>
      typedNumber(text, 'count') === undefined ? t`Type a number, such as 3000 or 5k.` : undefined,
  });
  const target = typedNumber(typed ?? '', 'count');
  return target === undefined ? undefined : { id, target: Math.round(target) };
}

export async function sectionRequest(
  model: Model,
  key: string,
  given?: 'skill' | 'rule',
): Promise<FixRequest | undefined> {
  const id = (await model.current())?.choices.menu.forms.section;
  if (!id) return undefined;
  const options = [
    { label: t`To a skill`, detail: t`Read when the agent thinks that it is needed`, to: 'skill' },
    { label: t`To a scoped rule`, detail: t`Loaded while the agent works on certain files`, to: 'rule' },
  ];
  const to = given ?? (await vscode.window.showQuickPick(options, { title: t`Move this section` }))?.to;
  if (to !== 'rule') return to === undefined ? undefined : { id, only: [key] };
  const paths = await askForPaths();
  return paths && { id, only: [key], paths };
}

export async function askForPaths(): Promise<string[] | undefined> {
  const globs = await vscode.window.showInputBox({
    title: t`The files that the rule is for`,
    prompt: t`Globs, apart by spaces`,
    placeHolder: 'src/**/*.ts db/**',
  });
  return globs?.trim() ? globs.trim().split(/\s+/) : undefined;
}

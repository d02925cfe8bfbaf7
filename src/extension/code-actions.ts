import fs from 'node:fs';
import * as vscode from 'vscode';
import { isRefusal } from '../engine/remote';
import type { FixRequest, SessionKey, SkillChoice, Span } from '../engine/report';
import { savingOf } from '../engine/wording';
import { diagnosticOf } from './diagnostics';
import type { Model, Snapshot } from './model';
import { inert } from './text';

/** By pattern, because one file name has different language ids in different editors. */
export const CONFIG_FILES: vscode.DocumentSelector = { scheme: 'file', pattern: '**/*.{json,jsonc,toml,code-workspace}' };
const MARKDOWN_FILES: vscode.DocumentSelector = { scheme: 'file', pattern: '**/*.md' };

export function registerCodeActions(model: Model): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions(document, range, { triggerKind }) {
      const isAsked = triggerKind === vscode.CodeActionTriggerKind.Invoke;
      // The light bulb asks on every move of the cursor, and must not hurry a recount.
      const snapshot = isAsked ? await model.current() : model.snapshot;
      if (!snapshot) return [];
      const offersPointers = /[\\/]SKILL\.md$/.test(document.fileName) && (isAsked || (range.start.line < 3 && !document.isDirty));
      return [...findingActions(snapshot, document.fileName, range), ...(offersPointers ? await skillActions(model, snapshot, document) : [])];
    },
  };
  return vscode.languages.registerCodeActionsProvider([CONFIG_FILES, MARKDOWN_FILES].flat(), provider, { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] });
}

/** A finding's fixes are offered anywhere inside the entries that it is about. */
function findingActions({ annotations }: Snapshot, file: string, range: vscode.Range): vscode.CodeAction[] {
  const servers = annotations.find((annotated) => annotated.file === file)?.servers ?? [];
  const isHere = (at: { file: string; span: Span }): boolean => {
    const endLine = servers.find(({ span }) => span.line === at.span.line)?.endLine ?? at.span.line;
    return at.file === file && range.start.line < endLine && range.end.line >= at.span.line - 1;
  };
  const actions = annotations.flatMap((annotated) =>
    annotated.findings
      .filter(({ span, related }) => [{ file: annotated.file, span }, ...related].some(isHere))
      .flatMap((finding) =>
        finding.fixes.map((fix, index) => {
          const action = actionFor(`${fix.title} (${savingOf(fix)})`, fix, finding.session);
          action.diagnostics = annotated.file === file ? [diagnosticOf(finding)] : [];
          action.isPreferred = index === 0 && fix.id === 'remove-duplicates';
          return action;
        }),
      ),
  );
  return [...new Map(actions.map((action) => [action.title, action])).values()];
}

async function skillActions(model: Model, { choices }: Snapshot, document: vscode.TextDocument): Promise<vscode.CodeAction[]> {
  const skill = skillAt(choices.skills, document.uri);
  if (!skill) return [];
  const { name, scope, state } = skill;
  const id = state === 'hidden' ? 'restore-skills' : 'pointers';
  const hasOthers = choices.skills.some((other) => other !== skill && other.scope === scope && other.state === state);
  const assess = async (request: FixRequest): Promise<vscode.CodeAction> => {
    try {
      const { title, effect } = await model.engine!.assess(request);
      return actionFor(`${title} (${savingOf(effect)})`, request);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      // The quick-fix menu leaves out a disabled action, and the user should learn why there is none.
      return actionFor(error.message.replace(/:.*/, ''), request);
    }
  };
  return Promise.all([assess({ id, scope, only: [name] }), ...(hasOthers ? [assess({ id, scope })] : [])]);
}

export function skillAt(skills: readonly SkillChoice[], { fsPath }: vscode.Uri): SkillChoice | undefined {
  const real = fs.existsSync(fsPath) ? fs.realpathSync.native(fsPath) : fsPath;
  return skills.find(({ file }) => file === real);
}

function actionFor(title: string, request: FixRequest, session?: SessionKey): vscode.CodeAction {
  const action = new vscode.CodeAction(inert(title), vscode.CodeActionKind.QuickFix);
  action.command = { command: 'contextBudget.previewFix', title, arguments: [request, session] };
  return action;
}

import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { isRefusal } from '../engine/worker/remote';
import type { ActionsAt, FixRequest, Ignoring, SessionKey, Switchable } from '../engine/report/report';
import { hasEdits, paragraphOf } from '../engine/report/wording';
import { chooseFix } from './choose-fix';
import { forgetConsent } from './consent';
import { applyFix, askForPaths, commandRequest, sectionRequest, undoFix } from './fixes';
import { ignoreFinding } from './ignore-finding';
import { inspectRequest } from './inspect';
import { importTools, measure } from './measure';
import type { Model } from './model';
import type { Panel } from './panel';
import { showRule } from './rule-link';
import { forgetSignIns } from './sign-ins';
import { readUse } from './switch-off';
import { inert } from './text';
import { verify } from './verify';

export function registerCommands(model: Model, panel: Panel): vscode.Disposable {
  const previewFix = async (request: FixRequest | undefined, session?: SessionKey): Promise<void> => {
    if (!request) return;
    const preview = await panel.whilePlanning(async () => {
      const fix = (await model.engine?.menu())?.fixes.find(({ id }) => id === request.id);
      if (fix?.readsUse) await readUse(model);
      if (fix?.readsResults) await model.engine?.replay();
      return model.engine?.preview(request, session);
    });
    if (preview && (hasEdits(preview) || preview.fit?.steps.length)) panel.showPreview(preview);
    else if (preview)
      void vscode.window.showInformationMessage(
        inert(paragraphOf([t`${preview.title}.`, ...preview.notes.map(({ text }) => text)])),
      );
  };
  const commands: Record<string, (...args: never[]) => unknown> = {
    openPanel: () => panel.open(),
    measure: (names?: string[], session?: SessionKey) =>
      measure(model, Array.isArray(names) ? names : undefined, session),
    signIn: (server: string, session?: SessionKey) => measure(model, [server], session, true),
    importTools: (server: string) => importTools(model, server),
    switchHost: () => switchHost(model),
    chooseFix: () => chooseFix(model),
    moveSection: async (key: string, session?: SessionKey, to?: 'skill' | 'rule') =>
      previewFix(await sectionRequest(model, key, to), session),
    scopeRule: async (request: NonNullable<ActionsAt['scopeRule']>) => {
      const paths = await askForPaths();
      return previewFix(paths && { ...request, paths });
    },
    switchOff: async (kind: Switchable['kind'], name?: string) => {
      const fix = (await model.engine?.menu())?.fixes.find(({ command }) => command?.asks?.for === kind);
      return previewFix(
        await commandRequest(model, fix?.command?.name ?? '', [], name === undefined ? undefined : [name]),
      );
    },
    ignoreFinding: (ignoring: Ignoring, session?: SessionKey) => ignoreFinding(model, ignoring, session),
    showRule: (rule: string) => showRule(model, rule),
    showChanges: () => panel.showTab('changes'),
    previewFix,
    applyFix: () => {
      const preview = panel.closePreview();
      return preview && applyFix(model, preview);
    },
    inspectRequest: (file?: unknown) => inspectRequest(model, file),
    verify: () => verify(model, panel),
    undo: (id?: unknown) => undoFix(model, typeof id === 'string' ? id : undefined),
    showLog: () => model.log.show(),
    forgetApprovals: async () => {
      await Promise.all([forgetConsent(model.context), forgetSignIns(model.context)]);
      void vscode.window.showInformationMessage(
        t`Context Budget has forgotten its sign-ins, and will ask again before it starts any server.`,
      );
    },
  };
  // Commands must exist before the engine has started, so the manifest names them.
  // Each that is not above belongs to a fix.
  const manifest = model.context.extension.packageJSON as { contributes: { commands: { command: string }[] } };
  for (const { command } of manifest.contributes.commands) {
    const name = command.replace('contextBudget.', '');
    // The explorer passes the clicked file and then the whole selection.
    commands[name] ??= async (clicked?: unknown, selection?: unknown): Promise<void> => {
      const files = (Array.isArray(selection) ? selection : [clicked]).filter((file) => file instanceof vscode.Uri);
      await previewFix(await commandRequest(model, name, files));
    };
  }
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`contextBudget.${name}`, async (...args: never[]) => {
        try {
          await model.ready;
          // After a crash, a command that needs the engine starts it again.
          if (model.message && name !== 'openPanel' && name !== 'showLog') model.reconfigure();
          await run(...args);
        } catch (error) {
          if (!isRefusal(error)) model.log.error(error as Error);
          void (isRefusal(error) ? vscode.window.showWarningMessage : vscode.window.showErrorMessage)(
            inert((error as Error).message),
          );
        }
      }),
    ),
  );
}

async function switchHost(model: Model): Promise<void> {
  const hosts = (await model.current())?.choices.hosts ?? [];
  const items = [
    { label: t`Detect from the workspace`, id: undefined },
    ...hosts.map(({ id, label, inUse }) => ({ label, id, description: inUse ? t`used in this workspace` : undefined })),
  ];
  const picked = await vscode.window.showQuickPick(items, { title: t`Show the budget of` });
  if (picked) await model.pickHost(picked.id);
}

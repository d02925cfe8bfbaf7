// Writes one of our hooks: its script, and the host's setting that starts it.
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Scan } from '../../budget/scan';
import type { Workspace } from '../../budget/workspace';
import { exists, Refusal } from '../../files/files';
import { repositoryOf } from '../../files/git';
import type { Overlay } from '../../files/overlay';
import { withRemedy } from '../../files/surface';
import { paragraphOf } from '../../formats/words';
import { type HookId, HOOKS_FOLDER } from '../../hooks/marks';
import type { HookSettings } from '../../hooks/run';
import { shortPath } from '../../hosts/common/reader';
import type { Audience, HookBoard } from '../../hosts/hook-board';
import { type Hook, ownHookOf } from '../../hosts/kinds/hook';
import type { Journal } from '../changes/journal';
import type { Note, Outcome } from '../fix';
import { allowsOutside, type FixOption, type Scoped } from '../options';
import { isIgnored } from '../privacy';
import { writeSetting } from '../write-setting';
import { ignorePersonalFiles, PERSONAL_SCRIPT } from './personal-files';

export const SHARE = {
  type: 'switch',
  flag: '--share',
  help: 'write the project’s settings, for everyone who works on it',
} satisfies FixOption;

export interface Installation {
  id: HookId;
  audience: Audience;
  settings?: Pick<HookSettings, 'skillRoots'>;
}

export function audienceOf(request: Scoped & { share?: boolean }): Audience {
  if (request.share && request.scope === 'user')
    throw new Refusal(t`A hook is either shared with this project or for all of yours. Choose one.`);
  if (request.share) return 'team';
  return allowsOutside(request) ? 'your-projects' : 'you';
}

export function boardOf({ selected: { host } }: Workspace): HookBoard {
  if (host.hookBoard) return host.hookBoard;
  throw new Refusal(t`Our hooks have not been checked against the real ${host.label}, so none is offered there.`);
}

export function installedHook({ entries, session }: Scan, id: HookId): Hook | undefined {
  return entries('hook').find((hook) => ownHookOf(hook, session.host.id) === id);
}

/** Applied again, it only brings the script up to date. */
export function installHook(
  workspace: Workspace,
  draft: Overlay,
  journal: Journal,
  installation: Installation,
): Outcome['notes'] {
  const { id, audience } = installation;
  const { host, place } = workspace.selected;
  const board = boardOf(workspace);
  if (audience === 'you' && !board.hasPersonalSettings)
    throw new Refusal(
      withRemedy(t`${host.label} has no personal settings for one project.`, {
        editor: t`Add the hook for everyone on this project, or for all your projects.`,
        terminal: 'Add --share for your team, or --scope user for all your projects.',
      }),
    );
  const top = audience === 'your-projects' ? place.home : (board.topOf?.(draft, place) ?? place.roots[0]);
  const script = `${HOOKS_FOLDER}/${host.id}-${id}${audience === 'you' ? '.local' : ''}.cjs`;
  const scriptFile = path.join(top, script);
  const starter = board.starterOf({ id, audience, top, script }, place);
  const present = installedHook(workspace.scan(workspace.selected, draft), id);
  if (present && draft.realPath(present.source.file) !== draft.realPath(starter.file))
    throw new Refusal(t`This hook is already in ${shortPath(place, present.source.file)}. Revert that change first.`);

  if (audience === 'you')
    for (const file of [scriptFile, ...('text' in starter ? [starter.file] : [])])
      ignorePersonalFiles(draft, path.dirname(file));
  journal.skip();
  const text = scriptText(workspace, installation);
  // Git may have changed its line ends.
  if (draft.read(scriptFile)?.replaceAll('\r\n', '\n') !== text) draft.write(scriptFile, text);
  if (present) {
    journal.skip();
    return [];
  }
  if ('text' in starter && exists(draft, starter.file))
    throw new Refusal(t`${shortPath(place, starter.file)} is in the way.`);
  if ('text' in starter) draft.write(starter.file, starter.text);
  else writeSetting(draft, starter);
  journal.add({ kind: 'hook', subject: id, action: 'added' });
  const about = paragraphOf([
    t`${host.label} runs ${shortPath(place, scriptFile)} beside your own hooks. It needs only Node.js 20 on the PATH.`,
    t`It never blocks, approves or changes a call, and on any fault the original goes through.`,
  ]);
  return [
    { kind: 'info', text: about },
    () => [...audienceNotes(workspace, draft, audience, starter.file), ...obstacleNotes(workspace, draft, id)],
  ];
}

function scriptText({ asset, selected }: Workspace, { id, settings }: Installation): string {
  const all: HookSettings = { version: 1, host: selected.host.id, ...settings };
  return `const HOOK_SETTINGS = ${JSON.stringify(all)};\n${asset(`${id}.cjs`)}`;
}

function audienceNotes({ selected: { place } }: Workspace, draft: Overlay, audience: Audience, file: string): Note[] {
  if (audience === 'team')
    return [{ kind: 'warning', text: t`Once you commit it, this hook runs for your teammates too.` }];
  if (audience !== 'you' || PERSONAL_SCRIPT.test(file)) return [];
  const isAtRisk =
    repositoryOf(draft, path.dirname(file)) !== undefined && !isIgnored(draft, place, draft.realPath(file));
  return isAtRisk
    ? [
        {
          kind: 'warning',
          text: t`${shortPath(place, file)} is personal, but Git does not ignore it. Keep it out of your commits.`,
        },
      ]
    : [];
}

/** Trust, and any switch for all hooks, stay the user's to give. */
function obstacleNotes(workspace: Workspace, draft: Overlay, id: HookId): Note[] {
  const reason =
    installedHook(workspace.scan(workspace.selected, draft), id)?.reason ?? boardOf(workspace).trustStep?.();
  return reason === undefined ? [] : [{ kind: 'warning', text: paragraphOf([t`It will not run yet.`, reason]) }];
}

import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Workspace } from '../budget/workspace';
import { isInside, portablePath, Refusal } from '../files/files';
import { counted } from '../formats/words';
import { MOST_HINT_TOKENS } from '../hooks/marks';
import type { Audience } from '../hosts/hook-board';
import { POINTER_NAME } from '../search/skill-index';
import { defineFix } from './fix';
import { audienceOf, boardOf, installedHook, installHook, SHARE } from './hooks/install';
import { pointersAmong } from './pointer/record';

/** Adds a hook that names the hidden skills which fit each prompt, so that the agent need not think of looking. */
export const skillHints = defineFix({
  id: 'skill-hints',
  summary: 'add a hook that tells the agent which skills behind a pointer fit your prompt',
  risk: 'safe',
  options: { share: SHARE },
  editor: () => ({
    command: {
      name: 'addSkillHints',
      label: t`Add skill hints…`,
      detail: t`A hook tells the agent which hidden skill fits your prompt.`,
      asks: { for: 'audience', title: t`Add skill hints` },
    },
  }),
  plan(workspace, request, draft, journal) {
    const { host } = workspace.selected;
    boardOf(workspace);
    if (!hasPointer(workspace))
      throw new Refusal(
        t`Hints are for skills behind a pointer, and ${host.label} has no pointer here. Convert skills to pointers first.`,
      );
    const audience = audienceOf(request);
    const isNew = canAddHints(workspace);
    const notes = installHook(workspace, draft, journal, {
      id: 'skill-hints',
      audience,
      settings: { skillRoots: skillRootsOf(workspace, audience) },
    });
    if (!isNew)
      return {
        title: draft.edits().length > 0 ? t`Update the hook for skill hints` : t`Skill hints are on already`,
        notes,
      };
    const text = t`When a prompt matches hidden skills well, the agent is told up to three names with their files, once in a conversation. That costs at most ${counted(MOST_HINT_TOKENS, 'token')} each time, and other prompts cost nothing.`;
    return { title: t`Add skill hints to prompts`, notes: [{ kind: 'info', text }, ...notes] };
  },
});

export function canAddHints(workspace: Workspace): boolean {
  const scan = workspace.scan(workspace.selected);
  return (
    workspace.selected.host.hookBoard !== undefined && !installedHook(scan, 'skill-hints') && hasPointer(workspace)
  );
}

/** The hook finds a pointer by the name of its folder. */
function hasPointer(workspace: Workspace): boolean {
  const pointers = pointersAmong(workspace, workspace.scan(workspace.selected).skills);
  return pointers.some(({ source }) => POINTER_NAME.test(path.basename(path.dirname(source.file))));
}

/** The hook looks in each folder above the session's by itself. A shared script names no folder of this machine. */
function skillRootsOf({ files, selected: { host, place } }: Workspace, audience: Audience): string[] {
  const roots = host.skillRoots(files, place).flatMap(({ folder, scope, plugin }) => {
    if (plugin !== undefined) return [];
    if (scope === 'project') return portablePath(place.roots[0], folder).replace(/^(\.\.\/)+/, '');
    if (isInside(place.home, folder)) return `~/${portablePath(place.home, folder)}`;
    return audience === 'team' ? [] : folder;
  });
  return [...new Set(roots)];
}

import { t } from '@vscode/l10n';
import { builtInSwitchesOf, type UsableSwitch, worthwhileSwitchesOf } from '../budget/built-in-switches';
import type { Workspace } from '../budget/workspace';
import { Refusal } from '../files/files';
import { uniqueBy } from '../formats/values';
import { counted, paragraphOf, quotedList } from '../formats/words';
import { defineFix, type Note, type Outcome } from './fix';
import { ONLY, reachOf } from './options';
import { neverUsed, useNotes, whyNoneIsUnused } from './use-notes';
import { switchOffWith } from './write-setting';

/** Switches off parts of the host's own prompt, in the user's personal settings. */
export const trimHost = defineFix({
  id: 'trim-host',
  summary: 'switch off the host’s own tools, skills, subagents and prompt sections: those in --only, or the unused',
  risk: 'loss',
  options: { only: ONLY },
  readsUse: true,
  editor: () => ({
    command: {
      name: 'trimHost',
      label: t`Switch off parts of the host…`,
      detail: t`Takes out built-in tools and skills that you do not need.`,
      asks: { for: 'built-in', title: t`Parts of the host to switch off` },
    },
  }),
  // The budget does not cover the host's own part, so no target ever calls for this.
  fit: {
    rank: 10,
    isUsersChoice: true,
    candidates: (workspace) => neverUsed(workspace, 'built-in').map((name) => ({ only: [name] })),
  },
  plan(workspace, request, draft, journal) {
    const { host, place } = workspace.selected;
    const builtIns = host.switchboard?.builtIns;
    if (!builtIns)
      throw new Refusal(t`${host.label} has no setting in a file that takes its own parts out of the request.`);
    const all = builtInSwitchesOf(workspace.scan(workspace.selected));
    const names = request.only ?? neverUsed(workspace, 'built-in');
    if (names.length === 0) return menuOf(workspace);
    const named = uniqueBy(
      names.map((name) => switchNamed(workspace, all, name)),
      ({ name }) => name,
    );
    const chosen = named.filter(({ isOff }) => !isOff);
    if (chosen.length === 0) return { title: t`There is nothing to switch off`, notes: [] };

    const target = builtIns.file(draft, place, reachOf(request));
    for (const { name, assignment } of chosen)
      switchOffWith(draft, journal, { kind: 'built-in', subject: name }, [{ ...target, ...assignment }]);
    const chosenNames = chosen.map(({ name }) => name);
    const stillOn = builtInSwitchesOf(workspace.scan(workspace.selected, draft))
      .filter(({ name, isOff }) => !isOff && chosenNames.includes(name))
      .map(({ name }) => name);
    if (stillOn.length > 0)
      throw new Refusal(
        t`${host.label} would still send ${quotedList(stillOn)}, because a stronger setting overrules the switch.`,
      );
    return {
      title:
        chosen.length === 1
          ? t`Switch off ${quotedList(chosenNames)} in ${host.label}`
          : t`Switch off ${counted(chosen.length, 'part')} of ${host.label}`,
      notes: [
        ...chosen.map(({ name, loses }): Note => ({ kind: 'warning', text: `${name}: ${loses}` })),
        ...useNotes(workspace, 'built-in', chosenNames),
      ],
      ifNoSaving: t`This would save nothing in ${host.label}: the setting costs as much as it takes away. Switch off more at once.`,
    };
  },
});

/** By its own name, or by that of a part that goes with it. */
function switchNamed(workspace: Workspace, all: readonly UsableSwitch[], name: string): UsableSwitch {
  const found = all.find((each) => each.name === name) ?? all.find(({ parts }) => parts?.includes(name));
  if (found) return found;
  const cause = t`“${name}” is no part of ${workspace.selected.host.label} that can be switched off here. The tools for reading, editing and the shell always stay.`;
  throw new Refusal(paragraphOf([cause, choicesOf(workspace)]));
}

/** Changes nothing, and lists each part with its cost and what it would take away. */
function menuOf(workspace: Workspace): Outcome {
  const parts = worthwhileSwitchesOf(workspace.scan(workspace.selected)).map(
    ({ name, tokens, loses }) => `${name} (${counted(tokens, 'token')}): ${loses}`,
  );
  return {
    title: t`Name the parts of ${workspace.selected.host.label} to switch off`,
    notes: [whyNoneIsUnused(workspace), ...parts].map((text) => ({ kind: 'info', text })),
  };
}

function choicesOf(workspace: Workspace): string {
  const names = worthwhileSwitchesOf(workspace.scan(workspace.selected)).map(({ name }) => name);
  return t`Choose from ${quotedList(names, Infinity)}.`;
}

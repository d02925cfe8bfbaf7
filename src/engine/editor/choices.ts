import { addedBy } from '../../budget/added';
import type { Session } from '../../budget/session';
import type { Workspace } from '../../budget/workspace';
import { unlessRefused } from '../../files/files';
import { fixMenu } from '../../fixes/menu';
import { tryPlan } from '../../fixes/plan';
import { candidatesIn } from '../../fixes/pointer/candidates';
import { libraryOf } from '../../fixes/pointer/library';
import { fileOf, findPointers } from '../../fixes/pointer/record';
import { pointers } from '../../fixes/pointers';
import { canAddShaping } from '../../fixes/shape-results';
import { uniqueBy } from '../../formats/values';
import { folderName } from '../../hosts/place';
import { HOSTS } from '../../hosts/registry';
import { changesIn } from '../changes/changes';
import { startFoldersUnder } from '../folders/start-folders';
import { isEstimated } from '../report/build-report';
import type { Choices, SkillChoice } from '../report/report';
import { keyOf } from '../workspace/open-workspace';
import { switchablesOf } from './switchables';

/** Planning a pointer for many skills is slow, and their listing is longer than a pointer's anyway. */
const SURELY_WORTH_A_POINTER = 30;

export function choicesFor(workspace: Workspace, canUndo: boolean, budgetOf: (session: Session) => number): Choices {
  const { selected, detection, sessions } = workspace;
  const folders = sessions
    .filter(({ host }) => host === selected.host)
    .map(({ place }) => ({ path: place.roots[0], name: folderName(place) }));
  const skills = skillChoices(workspace);
  return {
    session: keyOf(selected),
    hosts: HOSTS.map((host) => ({
      id: host.id,
      label: host.label,
      inUse: detection.evident.includes(host),
    })),
    othersOver: othersOverBudget(workspace, budgetOf),
    hasTranscripts: selected.host.transcripts !== undefined,
    models: [...new Set([...selected.host.models.known.map(({ id }) => id), workspace.scan(selected).model.id])],
    folders: folders.length > 1 ? folders : [],
    topFolderName: folderName(sessions[0]!.place),
    hasStartFolders: startFoldersUnder(workspace.files, sessions[0]!.place.roots[0]).length > 0,
    skills,
    canConvertSkills: canConvert(workspace, skills),
    canShapeResults: canAddShaping(workspace),
    switchables: switchablesOf(workspace),
    canSwitchTools: selected.host.switchToolsOff !== undefined,
    hasScopedRules: selected.host.scopedRule !== undefined,
    changes: changesIn(workspace),
    menu: fixMenu(),
    canUndo,
    hasEditorSwitches: selected.host.hasEditorSwitches === true,
  };
}

/** The host on screen may be fine while a teammate's, which reads other files, is far over. */
function othersOverBudget(workspace: Workspace, budgetOf: (session: Session) => number): Choices['othersOver'] {
  const { selected, inUse, detection } = workspace;
  const [folder] = selected.place.roots;
  const others = inUse.filter(
    ({ host, place }) => host !== selected.host && detection.evident.includes(host) && place.roots.includes(folder),
  );
  const costs = others.map((session) => {
    const scan = workspace.scan(session);
    const { id: host, label: hostLabel } = session.host;
    return { host, hostLabel, added: addedBy(scan), budget: budgetOf(session), estimated: isEstimated(scan) };
  });
  return uniqueBy(
    costs.filter(({ added, budget }) => added > budget),
    ({ host }) => host,
  );
}

function canConvert(workspace: Workspace, skills: readonly SkillChoice[]): boolean {
  const { length } = skills.filter(({ state }) => state === 'convertible');
  return (
    length > SURELY_WORTH_A_POINTER ||
    (length > 0 && tryPlan(workspace, { id: pointers.id, scope: 'all' }) !== undefined)
  );
}

function skillChoices(workspace: Workspace): SkillChoice[] {
  const library = libraryOf(workspace);
  const convertible = candidatesIn(workspace, library)
    .filter(({ obstacle }) => !obstacle)
    .map(({ file, skill: { name, description, scope } }): SkillChoice => ({
      name,
      description,
      file,
      scope,
      state: 'convertible',
    }));
  const hidden = (unlessRefused(() => findPointers(workspace)) ?? []).flatMap((pointer) =>
    pointer.record.skills.map((skill): SkillChoice => {
      const file = fileOf(pointer, skill);
      return {
        name: skill.name,
        description: library.get(file)?.[0].skill.description ?? '',
        file,
        scope: pointer.scope,
        state: 'hidden',
      };
    }),
  );
  return uniqueBy([...convertible, ...hidden], ({ file }) => file);
}

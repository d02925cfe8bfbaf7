import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Workspace } from '../budget/workspace';
import { exists, Refusal } from '../files/files';
import type { Overlay } from '../files/overlay';
import { bySurface } from '../files/surface';
import { counted, listOf, paragraphOf } from '../formats/words';
import { uniqueBy } from '../formats/values';
import { forgetParts } from './changes/receipt-files';
import { defineFix, type Note, type Outcome } from './fix';
import { ONLY, type Scoped } from './options';
import { deletePointer, writePointer } from './pointer/pointer-files';
import { fileOf, findPointers, type RecordedSkill, recordFileOf } from './pointer/record';
import { showStray, straysOf } from './pointer/strays';

/** Brings skills that a pointer hid back into the listing. A pointer with none left is deleted. */
export const restoreSkills = defineFix({
  id: 'restore-skills',
  summary: 'list skills that a pointer hid again',
  risk: 'safe',
  leavesNoReceipt: true,
  options: { only: ONLY },
  editor: () => ({
    skillAction: 'hidden',
    command: {
      name: 'restoreSkills',
      label: t`Restore skills…`,
      detail: t`Lists skills again that are behind a pointer.`,
      asks: {
        for: 'skills',
        state: 'hidden',
        title: t`Skills to restore to the listing`,
        ifNone: t`No skill here is hidden by a pointer.`,
      },
    },
  }),
  plan: restore,
});

export function restore(
  workspace: Workspace,
  { only, scope = 'project' }: Scoped & { only?: string[] },
  draft: Overlay,
): Outcome {
  const all = findPointers(workspace);
  const pointers = all.filter((pointer) => scope === 'all' || pointer.scope === scope);
  const namesOf = ({ name, switches }: RecordedSkill): string[] => [
    name,
    ...Object.values(switches).map((setting) => setting.name),
  ];
  const known = new Set(pointers.flatMap(({ record }) => record.skills.flatMap(namesOf)));
  const strays = straysOf(workspace, all).filter(({ pointer }) => pointers.includes(pointer));
  const missing = only?.find((name) => !known.has(name) && !strays.some(({ skill }) => skill.name === name));
  const hint = bySurface({
    editor: t`“Restore Skills” also lists the skills behind your other pointers.`,
    terminal: 'Add --scope all to include your other pointers.',
  });
  const hints = pointers.length < all.length ? [hint] : [];
  if (missing !== undefined)
    throw new Refusal(paragraphOf([t`No pointer here hides a skill named “${missing}”.`, ...hints]));

  const wanted = new Set(only ?? known);
  const isWanted = (skill: RecordedSkill): boolean => namesOf(skill).some((name) => wanted.has(name));
  const restored = new Map<string, string>();
  const notes: Note[] = [];
  // A stray may be manual-only on purpose, so it comes back only when it is named.
  for (const stray of strays.filter(({ skill }) => only?.includes(skill.name))) {
    showStray(draft, stray);
    restored.set(stray.file, stray.skill.name);
  }
  for (const pointer of pointers) {
    const { record, place } = pointer;
    const leaving = record.skills.filter(isWanted);
    if (leaving.length === 0) continue;
    record.skills = record.skills.filter((skill) => !isWanted(skill));
    for (const { id, show, readAccess } of uniqueBy(
      workspace.sessions.map(({ host }) => host.skillSwitch),
      (skillSwitch) => skillSwitch.id,
    )) {
      const hidden = leaving.flatMap((skill) =>
        skill.switches[id] ? [{ ...skill.switches[id], file: fileOf(pointer, skill) }] : [],
      );
      if (hidden.length > 0) show(draft, place, pointer.scope, hidden);
      if (record.skills.length === 0 && pointer.scope === 'user' && record.readRules[id])
        readAccess?.revoke(draft, place, record.readRules[id]);
    }
    for (const file of (record.emptyFiles ?? []).map((name) => path.resolve(pointer.folder, name))) {
      if (exists(workspace.files, file) && !exists(draft, file)) draft.write(file, '{}\n');
    }
    for (const skill of leaving) restored.set(fileOf(pointer, skill), skill.name);
    const names = new Set(leaving.map(({ name }) => name));
    forgetParts(
      workspace,
      draft,
      ({ subject, steps }) => names.has(subject) && steps[0]?.file === recordFileOf(pointer),
    );
    if (record.skills.length > 0) writePointer(workspace, draft, pointer);
    else notes.push(...deletePointer(workspace, draft, pointer));
  }
  if (restored.size === 0)
    return { title: t`No skill is hidden by a pointer`, notes: hints.map((text) => ({ kind: 'info', text })) };
  const gone = [...restored].filter(([file]) => !exists(workspace.files, file)).map(([, name]) => name);
  if (gone.length > 0) notes.push({ kind: 'info', text: t`No longer found: ${listOf(gone)}.` });
  const leftHidden = strays
    .filter(({ file, pointer }) => pointer.record.skills.length === 0 && !restored.has(file))
    .map(({ skill }) => skill.name);
  if (leftHidden.length > 0) {
    const text = t`Still hidden from the agent: ${listOf(leftHidden)}. If one is a renamed or copied skill that was converted, restore it by its name first.`;
    notes.push({ kind: 'warning', text });
  }
  const title =
    restored.size === 1
      ? t`Restore skill “${[...restored.values()][0]!}” to the listing`
      : t`Restore ${counted(new Set(restored.values()).size - new Set(gone).size, 'skill')} to the listing`;
  return { title, notes };
}

import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Workspace } from '../budget/workspace';
import { isInside, portablePath, Refusal } from '../files/files';
import { Overlay } from '../files/overlay';
import { withRemedy } from '../files/surface';
import { counted, listOf, paragraphOf } from '../formats/words';
import { shortPath } from '../hosts/common/reader';
import type { SkillSwitch } from '../hosts/host';
import { Journal } from './changes/journal';
import { defineFix, type Extra, type Note, type Outcome } from './fix';
import { SHARE } from './hooks/install';
import { allowsOutside, ONLY, type OptionsOf, type OptionTable } from './options';
import { type Candidate, candidatesIn, hostRunNotes, obstacleNotes } from './pointer/candidates';
import { hideWherePossible } from './pointer/hide';
import { libraryOf } from './pointer/library';
import { placePointers } from './pointer/placement';
import { writePointer } from './pointer/pointer-files';
import { fileOf, findPointers, type Pointer, recordFileOf } from './pointer/record';
import { recordManualOnly, showStray, straysOf } from './pointer/strays';
import { canAddHints, skillHints } from './skill-hints';

const OPTIONS = {
  only: ONLY,
  bare: { type: 'switch', flag: '--bare', help: 'name no topics, for the smallest listing' },
  hints: { type: 'switch', flag: '--hints', help: 'apply skill-hints too' },
  share: SHARE,
} satisfies OptionTable;
type Options = OptionsOf<typeof OPTIONS>;

/** Takes skills out of the listing, and lists one short skill that tells the agent how to find them. */
export const pointers = defineFix({
  id: 'pointers',
  summary: 'replace listed skills with one pointer skill and an index',
  risk: 'trade-off',
  options: OPTIONS,
  editor: () => ({
    skillAction: 'convertible',
    command: {
      name: 'convertSkills',
      label: t`Convert skills to pointers…`,
      detail: t`The agent looks a skill up when it needs one.`,
      asks: {
        for: 'skills',
        state: 'convertible',
        title: t`Skills to convert to pointers`,
        ifNone: t`There is no listed skill here to convert.`,
      },
    },
  }),
  fit: { rank: 2, candidates: () => [{}] },
  plan(workspace, request, draft, journal) {
    const outcome = convertWithStrays(workspace, request, draft, journal);
    if (draft.edits().length === 0) return outcome;
    const converted = workspace.over(draft.frozen());
    const extra = (): Extra | undefined => hintsExtra(converted, request);
    if (!request.hints) return { ...outcome, extra };
    const ofHints = new Journal(draft);
    const { notes } = skillHints.plan(converted, request, draft, ofHints);
    const changes = [
      { fix: 'pointers', parts: journal.parts },
      { fix: skillHints.id, parts: ofHints.parts },
    ];
    return { ...outcome, notes: [...outcome.notes, ...notes], changes, extra };
  },
});

function hintsExtra(converted: Workspace, request: Options): Extra | undefined {
  if (!canAddHints(converted)) return undefined;
  return converted.selected.host.hookBoard?.hasPersonalSettings || allowsOutside(request)
    ? { label: t`Also add a hook that tells the agent which of them fit your prompt`, options: { hints: true } }
    : {
        label: t`Also add a hook that tells the agent which of them fit a prompt, for everyone on this project`,
        options: { hints: true, share: true },
      };
}

function convertWithStrays(workspace: Workspace, request: Options, draft: Overlay, journal: Journal): Outcome {
  const { only } = request;
  const strays = only ? straysOf(workspace, findPointers(workspace)) : [];
  const named = strays.filter(({ skill }) => only?.includes(skill.name));
  if (named.length === 0) return convert(workspace, request, draft, journal);
  // Once it is listed again, a stray is converted like any other skill. It was hidden already, so that saves nothing.
  const listedAgain = new Overlay(workspace.files);
  for (const stray of named) showStray(listedAgain, stray);
  draft.apply(listedAgain.edits());
  return { ...convert(workspace.over(listedAgain), request, draft, journal), ifNoSaving: undefined };
}

function convert(workspace: Workspace, request: Options, draft: Overlay, journal: Journal): Outcome {
  const library = libraryOf(workspace);
  const { wanted, hiding } = hideWherePossible(workspace, pick(candidatesIn(workspace, library), request));
  const chosen = wanted.filter(({ obstacle }) => !obstacle);
  if (chosen.length === 0) {
    if (wanted.length > 0) throw new Refusal(paragraphOf(obstacleNotes(wanted).map(({ text }) => text)));
    return { title: noneLeftTitle(request), notes: [] };
  }
  const { switches, hidden } = hiding;
  draft.apply(hiding.files.edits());
  const placed = placePointers(workspace, chosen, hiding.files);
  const notes: Note[] = [];
  for (const [pointer, candidates] of placed) {
    const { record } = pointer;
    recordManualOnly(workspace, library, pointer);
    const earlier = new Map(record.skills.map((skill) => [fileOf(pointer, skill), skill]));
    for (const { file, skill } of candidates) {
      earlier.set(file, {
        name: skill.name,
        file: portablePath(pointer.folder, file),
        switches: { ...earlier.get(file)?.switches, ...hidden.get(file) },
      });
    }
    record.skills = [...earlier.values()];
    const emptyFiles = draft
      .edits()
      .filter(({ before }) => /^\{\s*\}\s*$/.test(before ?? ''))
      .map(({ file }) => portablePath(pointer.folder, file));
    if (emptyFiles.length > 0) record.emptyFiles = [...new Set([...(record.emptyFiles ?? []), ...emptyFiles])];
    record.bare = request.bare ?? record.bare;
    notes.push(
      {
        kind: 'info',
        text: t`The pointer is ${shortPath(pointer.place, pointer.folder)}, with an index to grep and a script for ranked search.`,
      },
      ...grantReadAccess(draft, pointer, switches),
    );
    writePointer(workspace, draft, pointer);
    // The pointer's own record says how each skill comes back.
    for (const subject of new Set(candidates.map(({ skill }) => skill.name)))
      journal.add({ kind: 'skill', subject, action: 'to-pointer' }, [{ type: 'pointer', file: recordFileOf(pointer) }]);
  }
  // A skill has a copy for each host that looks in another folder, and is still one skill.
  const { size } = new Set(chosen.map(({ skill }) => skill.name));
  const subject = size === 1 ? `“${chosen[0]!.skill.name}”` : counted(size, 'skill');
  return {
    title: size === 1 ? t`Convert skill ${subject} to a pointer` : t`Convert ${subject} to pointers`,
    notes: [
      {
        kind: 'warning',
        text: t`The trade-off: the agent no longer sees each skill’s description, so it has to think of looking. It may miss a skill that it would have picked from the listing.`,
      },
      ...hostRunNotes(chosen),
      {
        kind: 'info',
        text: paragraphOf([
          t`The skills stay where they are.`,
          ...switches.map((skillSwitch) => skillSwitch.summary()),
        ]),
      },
      ...notes,
      ...obstacleNotes(wanted),
    ],
    ifNoSaving: t`A pointer for ${subject} would save nothing in ${workspace.selected.host.label}: the request would be no smaller than it is now.`,
  };
}

function pick(candidates: readonly Candidate[], { only, scope = 'project' }: Options): Candidate[] {
  const namesOf = ({ views }: Candidate): string[] => views.map(({ skill }) => skill.name);
  const inScope = candidates.filter(({ skill }) => scope === 'all' || skill.scope === scope);
  if (!only) {
    if (inScope.length === 0 && candidates.length > 0 && scope === 'project')
      throw new Refusal(
        withRemedy(t`Only your user-level skills are listed.`, {
          editor: t`Tick them in “Convert Skills to Pointers”, which then writes outside the workspace.`,
          terminal: 'Add --scope user to convert them, which writes outside the workspace.',
        }),
      );
    return inScope;
  }
  const wanted = new Set(only);
  const known = new Set(inScope.flatMap(namesOf));
  const missing = only.find((name) => !known.has(name));
  if (missing === undefined) return inScope.filter((candidate) => namesOf(candidate).some((name) => wanted.has(name)));
  const elsewhere = candidates.find((candidate) => namesOf(candidate).includes(missing));
  if (!elsewhere)
    throw new Refusal(t`No skill named “${missing}” is listed. It may be hidden already, manual-only or invalid.`);
  const cause =
    elsewhere.skill.scope === 'user' ? t`“${missing}” is a user skill.` : t`“${missing}” is a project skill.`;
  throw new Refusal(
    withRemedy(cause, {
      editor: t`Tick it in “Convert Skills to Pointers”.`,
      terminal: 'Add --scope all to convert it.',
    }),
  );
}

function grantReadAccess(draft: Overlay, pointer: Pointer, switches: readonly SkillSwitch[]): Note[] {
  if (pointer.scope === 'project') return [];
  const root = path.dirname(pointer.folder);
  const linkedOut = pointer.record.skills
    .map((skill) => path.dirname(fileOf(pointer, skill)))
    .filter((folder) => !isInside(root, folder));
  return switches.flatMap(({ id, readAccess }): Note[] => {
    if (!readAccess) return [];
    const rules = readAccess.grant(draft, pointer.place, [root, ...linkedOut]);
    if (rules.length === 0) return [];
    pointer.record.readRules[id] = [...(pointer.record.readRules[id] ?? []), ...rules];
    const quotedRules = rules.map((rule) => `\`${rule}\``);
    return [{ kind: 'warning', text: readAccess.warning(listOf(quotedRules, 3)) }];
  });
}

function noneLeftTitle({ scope = 'project' }: Options): string {
  const titles = {
    project: t`No project skill is left to convert`,
    user: t`No user skill is left to convert`,
    all: t`No skill is left to convert`,
  };
  return titles[scope];
}

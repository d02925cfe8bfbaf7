import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Scan } from '../budget/scan';
import type { Session } from '../budget/session';
import { isInWorkspace, type Workspace } from '../budget/workspace';
import { Refusal } from '../files/files';
import { Overlay } from '../files/overlay';
import { withRemedy } from '../files/surface';
import { lineEndOf } from '../formats/text';
import { joined } from '../formats/values';
import { listOf } from '../formats/words';
import { shortPath } from '../hosts/common/reader';
import { redactText } from '../servers/redact';
import type { Journal } from './changes/journal';
import { sectionSteps } from './changes/sections';
import { dependentNotes } from './dedupe/dependents';
import { defineFix, type LazyNote, type Note } from './fix';
import { ONLY, PATHS } from './options';
import { ruleDestinations, skillDestinations } from './split/destinations';
import { checkForCommands, placeholderNotes, requireDistinctAnchors, requireSameAudience } from './split/guards';
import { anchorsIn, type Move, movedText, withLinksFollowing, withoutSection } from './split/relink';
import { alwaysLoadedFiles, type CostedSection, findSection } from './split/sections';

/** Moves sections of an always-loaded file into skills, or into rules that are scoped to paths. */
export const splitInstructions = defineFix({
  id: 'split-instructions',
  summary: 'move the sections named in --only as FILE#HEADING to skills, or with --paths to scoped rules',
  risk: 'trade-off',
  options: { only: ONLY, paths: PATHS },
  editor: () => ({ sectionAction: true }),
  plan(workspace, { only = [], paths = [] }, draft, journal) {
    if (only.length === 0)
      throw new Refusal(withRemedy(t`Name the section to move.`, { terminal: 'Write it as FILE#HEADING.' }));
    const headings: string[] = [];
    const notes = only.flatMap((name): LazyNote[] => {
      // The notes are worked out later, so they need a copy of the draft as it is before this move.
      const current = workspace.over(new Overlay(workspace.files).apply(draft.edits()));
      const section = findSection(current, name);
      headings.push(`“${section.heading}”`);
      const moved = [
        ...moveSection(current, draft, journal, section, paths),
        () => dependentNotes(workspace, section.file),
      ];
      return paths.length > 0 ? moved : [...placeholderNotes(section), ...moved];
    });
    const warning =
      paths.length > 0
        ? t`The agent will no longer see these rules, except while it works on ${listOf(paths.map((glob) => `\`${glob}\``))}. Keep rules that must always hold where they are.`
        : t`The agent will no longer see these rules, unless it thinks of opening the skill. Keep rules that must always hold where they are.`;
    return {
      title: paths.length > 0 ? t`Move ${listOf(headings)} to a scoped rule` : t`Move ${listOf(headings)} to a skill`,
      notes: [{ kind: 'warning', text: warning }, ...notes],
      ifNoSaving: t`Moving ${listOf(headings)} would save nothing in ${workspace.selected.host.label}: its listing would cost as much as its text.`,
    };
  },
});

/** Moves a section into rules that are scoped to `globs`, or into skills if there are no globs. */
function moveSection(
  workspace: Workspace,
  draft: Overlay,
  journal: Journal,
  section: CostedSection,
  globs: readonly string[],
): LazyNote[] {
  const { files, sessions, inUse } = workspace;
  const isRule = globs.length > 0;
  const origin = files.realPath(section.file);
  const originText = files.read(origin) ?? '';
  const documents = documentsInUse(workspace);
  // AGENTS.md and CLAUDE.md often hold the same text, which some hosts send once only while it stays the same.
  const copies = documents.filter((file) => files.read(file) === originText);
  const holders = [...new Set([origin, ...copies])];
  const loadsSection = (session: Session): boolean =>
    alwaysLoadedFiles(workspace.scan(session)).some((file) => holders.includes(files.realPath(file)));
  const readers = sessions.filter((session) => inUse.includes(session) && loadsSection(session));

  const destinations = isRule
    ? ruleDestinations(workspace, readers, section, globs)
    : skillDestinations(workspace, readers, section);
  const newFiles = destinations.map(({ file, frontmatter }) => {
    const move: Move = { from: origin, to: files.realPath(file), section: section.text };
    const header = `---\n${frontmatter}\n---\n\n`.replaceAll('\n', lineEndOf(originText));
    return { file: move.to, text: header + movedText(files, move, originText) };
  });
  const targets = newFiles.map(({ file }) => file);

  const commandNotes = isRule ? [] : checkForCommands(workspace, section, targets);
  for (const target of targets) requireSameAudience(workspace, origin, target);
  const mayLink = [...new Set([...holders, ...documents, ...guidesOf(workspace)])];
  requireDistinctAnchors(
    section,
    originText,
    mayLink.map((file) => files.read(file) ?? ''),
  );

  const remainder = withoutSection(originText, section.text, section.start);
  const relink = relinker(section, holders, targets[0]!);
  for (const file of mayLink) {
    const text = holders.includes(file) ? remainder : (files.read(file) ?? '');
    const relinked = relink(file, text);
    if (relinked !== files.read(file)) draft.write(file, relinked);
  }
  for (const { file, text } of newFiles) draft.write(file, text, { sources: [origin] });
  const heading = {
    kind: 'section',
    subject: redactText(section.key),
    action: isRule ? 'to-rule' : 'to-skill',
  } as const;
  journal.add(heading, (difference) => sectionSteps(difference, holders, section.line));

  const findsTarget = (session: Session): boolean =>
    reachableFiles(workspace.scan(session, draft), isRule).some((file) => targets.includes(draft.realPath(file)));
  const harmed = readers.filter((session) => !findsTarget(session));
  if (harmed.length > 0)
    throw new Refusal(t`${labelsOf(harmed)} would not see the text in its new place, as things are set up here.`);
  const unusedHostNotes = (): Note[] => {
    const losing = sessions.filter(
      (session) => !inUse.includes(session) && loadsSection(session) && !findsTarget(session),
    );
    if (losing.length === 0) return [];
    const text = t`${labelsOf(losing)} would not see the text in its new place. Nothing shows that this workspace is used there; if it is, name that host in context-budget.json first.`;
    return [{ kind: 'warning', text }];
  };
  return [...commandNotes, movedNote(workspace, holders, targets), unusedHostNotes];
}

/** The real paths of the workspace's Markdown files that a host in use reads. */
function documentsInUse(workspace: Workspace): string[] {
  const realPaths = workspace.inUse.map((session) => workspace.scan(session).seen.realPathsEndingIn('.md'));
  return [...new Set(joined(realPaths))].filter((file) => isInWorkspace(workspace, file));
}

/** Returns a function that points a file's links to the section, in any of its `holders`, at `target` instead. */
function relinker(
  section: CostedSection,
  holders: readonly string[],
  target: string,
): (file: string, text: string) => string {
  const anchors = [...anchorsIn(section.text)];
  return (file, text) => {
    if (!anchors.some((anchor) => text.includes(`#${anchor}`))) return text;
    let relinked = text;
    for (const from of holders)
      relinked = withLinksFollowing({ from, to: target, section: section.text }, file, relinked);
    return relinked;
  };
}

/** The agent can reach a rule that its host reads, but a skill only if the host also lists it. */
function reachableFiles({ seen, skills }: Scan, isRule: boolean): string[] {
  if (isRule) return [...seen];
  return skills.filter(({ state }) => state === 'listed').map(({ source }) => source.file);
}

function movedNote({ files, selected }: Workspace, holders: readonly string[], targets: readonly string[]): Note {
  const { home, roots } = selected.place;
  const realPlace = { home: files.realPath(home), roots: [files.realPath(roots[0])] as const };
  const from = listOf(holders.map((file) => shortPath(realPlace, file)));
  const to = listOf(targets.map((file) => shortPath(realPlace, file)));
  return { kind: 'info', text: t`Moves it from ${from} to ${to}, and keeps relative links right.` };
}

function labelsOf(sessions: readonly Session[]): string {
  return listOf([...new Set(sessions.map(({ host }) => host.label))]);
}

/** Where people link to their instructions from: the README and its neighbours, and the top of `docs`. */
function guidesOf({ files, selected }: Workspace): string[] {
  const root = files.realPath(selected.place.roots[0]);
  const named = [root, path.join(root, 'docs')].flatMap((folder) =>
    files
      .list(folder)
      .filter(({ name, isFolder }) => !isFolder && name.endsWith('.md'))
      .map(({ name }) => path.join(folder, name)),
  );
  return named.filter((file) => files.realPath(file) === file);
}

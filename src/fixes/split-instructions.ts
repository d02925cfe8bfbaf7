import { Refusal } from '../files/files';
import type { Overlay } from '../files/overlay';
import { lineEndOf, listOf } from '../formats/text';
import { shortPath } from '../hosts/common/reader';
import { type Fix, isInWorkspace, type Note, type Workspace } from './fix';
import { ruleDestinations, skillDestinations } from './split/destinations';
import { movedText, withLinksFollowing, withoutSection } from './split/relink';
import { alwaysLoadedFiles, type CostedSection, findSection } from './split/sections';

/** Moves sections of an always-loaded file into skills, or into rules that are scoped to paths. */
export const splitInstructions: Fix = {
  id: 'split-instructions',
  summary: 'move the sections named in --only as FILE#HEADING to skills, or with --paths to scoped rules',
  plan(workspace, { only = [], paths = [] }, draft) {
    if (only.length === 0) throw new Refusal('Name the section to move, as FILE#HEADING.');
    const headings: string[] = [];
    const notes = only.flatMap((name): Note[] => {
      const current = workspace.over(draft);
      const section = findSection(current, name);
      headings.push(`“${section.heading}”`);
      return [{ kind: 'info', text: move(current, draft, section, paths) }];
    });
    const when = paths.length > 0 ? `only while it works on ${listOf(paths.map((glob) => `\`${glob}\``))}` : 'only when it thinks of opening the skill';
    return {
      title: `Move ${listOf(headings)} to ${paths.length > 0 ? 'a scoped rule' : 'a skill'}`,
      notes: [{ kind: 'warning', text: `The agent then sees this text ${when}. Keep rules that must always hold where they are.` }, ...notes],
      ifNoSaving: `Moving ${listOf(headings)} would save nothing in ${workspace.selected.host.label}: its listing would cost as much as its text.`,
    };
  },
};

function move(workspace: Workspace, draft: Overlay, section: CostedSection, globs: readonly string[]): string {
  const { files, sessions, inUse, selected } = workspace;
  const loaded = new Map(inUse.map((session) => [session, alwaysLoadedFiles(workspace.scan(session)).map((file) => files.realPath(file))]));
  const seen = new Set(inUse.flatMap((session) => [...workspace.scan(session).seen]).filter((file) => file.endsWith('.md') && isInWorkspace(workspace, file)).map((file) => files.realPath(file)));
  const origin = files.realPath(section.file);
  // AGENTS.md and CLAUDE.md often hold the same text, which some hosts send once only while it stays the same.
  const whole = files.read(origin) ?? '';
  const holders = [...new Set([origin, ...[...seen].filter((file) => files.read(file) === whole)])];
  const readers = sessions.filter((session) => loaded.get(session)?.some((file) => holders.includes(file)));
  const destinations = globs.length > 0 ? ruleDestinations(workspace, readers, section, globs) : skillDestinations(workspace, readers, section);

  const eol = lineEndOf(whole);
  const moves = destinations.map(({ file }) => ({ from: origin, to: files.realPath(file), section: section.text }));
  const texts = moves.map((each, index) => `---\n${destinations[index]!.frontmatter}\n---\n\n`.replaceAll('\n', eol) + movedText(files, each, whole));
  const edited = [...new Set([...holders, ...seen])].map((file) => {
    const text = holders.includes(file) ? withoutSection(whole, section.text, section.start) : (files.read(file) ?? '');
    return [file, text.includes('#') ? holders.reduce((result, from) => withLinksFollowing({ ...moves[0]!, from }, file, result), text) : text] as const;
  });
  for (const [file, text] of edited) if (text !== files.read(file)) draft.write(file, text);
  moves.forEach(({ to }, index) => draft.write(to, texts[index]!));
  const place = { home: files.realPath(selected.place.home), roots: [files.realPath(selected.place.roots[0])] as [string] };
  return `Moves it from ${listOf(holders.map((file) => shortPath(place, file)))} to ${listOf(moves.map(({ to }) => shortPath(place, to)))}, and keeps relative links right.`;
}

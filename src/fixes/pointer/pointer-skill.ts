// The text of a pointer's SKILL.md. Users may reword it and add to it, so only what is provably ours is ever replaced.
import path from 'node:path';
import { type Files, portablePath } from '../../files/files';
import { setFrontmatterLine } from '../../formats/frontmatter';
import { shellWord } from '../../formats/shell';
import { withoutBom } from '../../formats/text';
import { INDEX_FILE, type IndexEntry, parseIndex, RECORD_FILE } from '../../search/skill-index';
import { mainTopics } from '../../search/topics';
import type { Pointer } from './record';

export const SCRIPT_FILE = 'lookup.cjs';
const TOPICS_INTRO = 'Look up a hidden skill before a task on';
const MOST_TOPICS = 24;
/** Keeps the listing entry near 100 tokens whatever the skills are called. */
const MOST_TOPIC_CHARACTERS = 240;

export function skillText(files: Files, pointer: Pointer, entries: readonly IndexEntry[]): string {
  const quoted = (name: string): string =>
    shellWord(pathForAgent(files, pointer, path.join(pointer.folder, name)), pointer.place.platform);
  return `---
name: ${path.basename(pointer.folder)}
${descriptionLine(pointer.record.bare ? [] : entries)}
---

More skills are installed than you were told about. Find the one for the task like this:

1. Search the index for one distinctive word of the task, with your search tool or with grep. Try a synonym if nothing fits.

   \`grep -i -m 10 WORD ${quoted(INDEX_FILE)}\`

   Each line has a skill's name, its file and what it is for.${pointer.scope === 'project' ? ' Paths start at the project root.' : ''}
2. Read the best match's file with your file tool, and follow it. Its relative paths start in its own folder.
   The skill tool does not open hidden skills.

If grep gives too much or too little, this ranks the five best matches, though running it may need approval:

\`node ${quoted(SCRIPT_FILE)} "the task in a few words"\`

If no skill fits, go on without one.

<!-- Written by Context Budget, which rewrites this folder. ${RECORD_FILE} records what it hid. -->
`;
}

/** The text with its topics brought up to date, unless the user has reworded the description. */
export function withFreshTopics(files: Files, pointer: Pointer, text: string, entries: readonly IndexEntry[]): string {
  if (!hasOurDescription(files, pointer.folder, text)) return text;
  return setFrontmatterLine(text, 'description', descriptionLine(pointer.record.bare ? [] : entries)).text;
}

/**
 * Whether a pointer's `current` text differs from what we once `wrote` in nothing but refreshed topics and line ends.
 */
export function isUnedited(files: Files, folder: string, current: string, wrote: string): boolean {
  const rest = (text: string): string =>
    setFrontmatterLine(withoutBom(text), 'description', null).text.replaceAll('\r\n', '\n');
  const isDescriptionKept = descriptionIn(current) === descriptionIn(wrote);
  return rest(current) === rest(wrote) && (isDescriptionKept || hasOurDescription(files, folder, current));
}

/**
 * From the project's root, so that it holds on a teammate's clone. A user's own pointer is not shared, and has no root.
 */
export function pathForAgent(files: Files, { scope, place }: Pointer, file: string): string {
  return scope === 'project'
    ? portablePath(files.realPath(place.roots[0]), files.realPath(file))
    : files.realPath(file).replaceAll('\\', '/');
}

/** The description and the index are written together, so ours is the one that follows from the index as it stands. */
function hasOurDescription(files: Files, folder: string, text: string): boolean {
  const { entries } = parseIndex(files.read(path.join(folder, INDEX_FILE)) ?? '');
  return [descriptionLine(entries), descriptionLine([])].includes(descriptionIn(text) ?? '');
}

function descriptionIn(text: string): string | null {
  return setFrontmatterLine(text, 'description', null).previous;
}

function descriptionLine(entries: readonly IndexEntry[]): string {
  const topics = mainTopics(entries, MOST_TOPICS).filter(
    (_, index, all) => all.slice(0, index + 1).join(', ').length <= MOST_TOPIC_CHARACTERS,
  );
  const description =
    topics.length === 0
      ? 'Find a skill for any task.'
      : `${TOPICS_INTRO} ${topics.join(', ')}${topics.length < entries.length ? ' and more' : ''}.`;
  return `description: ${JSON.stringify(description)}`;
}

import { t } from '@vscode/l10n';
import type { Scan } from '../../budget/scan';
import type { Workspace } from '../../budget/workspace';
import { Refusal } from '../../files/files';
import { sha256 } from '../../files/private-store';
import { withRemedy } from '../../files/surface';
import { parseMarkdown } from '../../formats/frontmatter';
import { importsIn, withoutBlockComments } from '../../formats/markdown';
import { type Section, sectionsOf } from '../../formats/sections';
import { uniqueBy } from '../../formats/values';
import { shortPath } from '../../hosts/common/reader';
import { type Instructions, isAlwaysLoaded } from '../../hosts/kinds/instructions';
import { counterFor } from '../../tokens/counter';

export interface CostedSection extends Section {
  file: string;
  text: string;
  tokens: number;
  /**
   * How a request names it: `file#Heading`, with `@` and a digest of its text if the heading is used twice.
   * A line number would not survive an earlier move.
   */
  key: string;
  /** True when it has subsections and is nearly the whole file. It moves if the user names it, but is never offered. */
  wrapsFile: boolean;
}

const NEARLY_ALL = 0.8;

export function alwaysLoadedFiles(scan: Scan): string[] {
  return alwaysLoadedMarkdown(scan).map(({ source }) => source.file);
}

/** A plugin's files are not the user's to change, and the text of a setting does its job only where it is. */
function alwaysLoadedMarkdown(scan: Scan): Instructions[] {
  const loaded = scan
    .entries('instructions')
    .filter((entry) => isAlwaysLoaded(entry) && entry.body !== '' && !entry.plugin && entry.role !== 'setting');
  return uniqueBy(loaded, ({ source }) => source.file).filter(({ source }) => /\.md$|rules$/i.test(source.file));
}

/**
 * Every section that could leave the files that a session loads into each request.
 * A title's section is the file itself, and cannot.
 */
export function alwaysLoadedSections(scan: Scan): CostedSection[] {
  return alwaysLoadedMarkdown(scan).flatMap(({ source: { file }, text: whole }) => {
    const sections = sectionsOf(whole);
    const uses = new Map<string, number>();
    for (const { heading } of sections) uses.set(heading, (uses.get(heading) ?? 0) + 1);
    const titles = titlesAmong(sections, whole);
    const movable = sections.filter((section) => !titles.includes(section));
    return movable.map((section, index) => {
      const text = whole.slice(section.start, section.end);
      const key = `${shortPath(scan.session.place, file)}#${section.heading}${uses.get(section.heading) === 1 ? '' : suffixOf(text)}`;
      const hasSubsections = (movable[index + 1]?.start ?? Infinity) < section.end;
      const wrapsFile = hasSubsections && text.length >= whole.length * NEARLY_ALL;
      return { ...section, file, text, tokens: counterFor(scan.tokenizer)(text), key, wrapsFile };
    });
  });
}

/**
 * The sections to offer, largest first. None lies in another, and one that wraps its file gives way to its children.
 */
export function outermostSections(workspace: Workspace): CostedSection[] {
  const outermost: CostedSection[] = [];
  for (const section of alwaysLoadedSections(workspace.scan(workspace.selected))) {
    if (section.wrapsFile) continue;
    const last = outermost.at(-1);
    if (last?.file !== section.file || last.end <= section.start) outermost.push(section);
  }
  return outermost.sort((a, b) => b.tokens - a.tokens);
}

/** By its key, by its heading alone, or by a file, which means that file's largest section. */
export function findSection(workspace: Workspace, name: string): CostedSection {
  const { selected } = workspace;
  const all = alwaysLoadedSections(workspace.scan(selected)).sort((a, b) => b.tokens - a.tokens);
  const found =
    all.find(({ key, text }) => key === name || key + suffixOf(text) === name) ??
    all.find(({ heading, file }) =>
      [heading, shortPath(selected.place, file), `${shortPath(selected.place, file)}#${heading}`].includes(name),
    );
  if (!found)
    throw new Refusal(
      withRemedy(
        t`${selected.host.label} always loads no section “${name}” that can be moved. A file’s title is not a section.`,
        { terminal: 'Name one as FILE#HEADING.' },
      ),
    );
  return found;
}

/**
 * A title is a file's first top-level heading, or one that has most of the file under it, as when a tool has put its
 * own block first. In a file that starts with a lower heading, that is the title if all the rest is under it.
 */
function titlesAmong(sections: readonly Section[], whole: string): Section[] {
  const firstTopLevel = sections.find(({ level }) => level === 1);
  return sections.filter((section, index) => {
    const hasSubsections = (sections[index + 1]?.start ?? Infinity) < section.end;
    const isMostOfFile = section.end - section.start > whole.length / 2;
    if (section.level === 1) return section === firstTopLevel || (hasSubsections && isMostOfFile);
    return index === 0 && section.end === whole.length && !hasProse(whole.slice(0, section.start));
  });
}

function hasProse(markdown: string): boolean {
  const text = withoutBlockComments(parseMarkdown(markdown).body);
  const words = text.match(/\S+/g) ?? [];
  return words.length > importsIn(text).length;
}

function suffixOf(text: string): string {
  return `@${sha256(text).slice(0, 6)}`;
}

import type { Scan } from '../../budget/scan';
import { Refusal } from '../../files/files';
import { type Section, sectionsOf } from '../../formats/sections';
import { shortPath } from '../../hosts/common/reader';
import { counterFor } from '../../tokens/counter';
import type { Workspace } from '../fix';

export interface CostedSection extends Section {
  file: string;
  text: string;
  tokens: number;
  /** How a request names it: `file#Heading`, with `@line` if the heading is used twice. */
  key: string;
}

export function alwaysLoadedFiles({ items }: Scan): string[] {
  return [...new Set(items.flatMap(({ kind, source, resident, onDemand }) => (kind === 'instructions' && resident > 0 && onDemand === 0 && source?.file.match(/\.md$|rules$/i) ? [source.file] : [])))];
}

/** Every section of the files that a session loads into each request. */
export function alwaysLoadedSections({ files }: Workspace, scan: Scan): CostedSection[] {
  return alwaysLoadedFiles(scan).flatMap((file) => {
    const whole = files.read(file) ?? '';
    const seen = new Set<string>();
    return sectionsOf(whole).map((section) => {
      const text = whole.slice(section.start, section.end);
      const key = `${shortPath(scan.session.place, file)}#${section.heading}${seen.has(section.heading) ? `@${section.line}` : ''}`;
      seen.add(section.heading);
      return { ...section, file, text, tokens: counterFor(scan.tokenizer)(text), key };
    });
  });
}

/** By its key, by its heading alone, or by a file, which means that file's largest section. */
export function findSection(workspace: Workspace, name: string): CostedSection {
  const { selected } = workspace;
  const all = alwaysLoadedSections(workspace, workspace.scan(selected)).sort((a, b) => b.tokens - a.tokens);
  const found = all.find(({ key }) => key === name) ?? all.find(({ heading, file }) => heading === name || shortPath(selected.place, file) === name);
  if (!found) throw new Refusal(`${selected.host.label} always loads no section “${name}”. Name one as FILE#HEADING.`);
  return found;
}

import { parseMarkdown } from './frontmatter';
import { blankFences } from './markdown';
import { spanFinder } from './text';

export interface Section {
  heading: string;
  level: number;
  line: number;
  /** From the heading up to the next one that is not below it. */
  start: number;
  end: number;
}

/** The sections of a Markdown text, with those inside them. A lone title over the whole text is not one. */
export function sectionsOf(text: string): Section[] {
  const bodyStart = text.length - parseMarkdown(text).body.length;
  const spanAt = spanFinder(text);
  const sections: Section[] = [];
  const open: Section[] = [];
  for (const match of blankFences(text.slice(bodyStart)).matchAll(/^(#{1,6})[ \t]+(\S.*)/gm)) {
    const [start, level] = [bodyStart + match.index, match[1]!.length];
    while ((open.at(-1)?.level ?? 0) >= level) open.pop()!.end = start;
    const section = { heading: match[2]!.trimEnd().replace(/ #+$/, ''), level, line: spanAt(start).line, start, end: text.length };
    sections.push(section);
    open.push(section);
  }
  const [first] = sections;
  return first?.level === 1 && first.end === text.length && text.slice(bodyStart, first.start).trim() === '' ? sections.slice(1) : sections;
}

/** The fragment by which GitHub and VS Code link to a heading. */
export function anchorOf(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, '').replaceAll(' ', '-');
}

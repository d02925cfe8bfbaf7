/** An `@path` mention outside code, and the offset just after it. */
export interface Import {
  target: string;
  end: number;
}

export function importsIn(markdown: string): Import[] {
  const prose = blankFences(markdown).replace(/`[^`\n]*`/g, blank);
  return Array.from(prose.matchAll(/(?<=^|\s)@((?:\\ |[^\s\\])+)/g)).flatMap((match) => {
    const written = (match[1] ?? '').replace(/[,;:.!?)]+$/, '');
    const target = written.replace(/#.*/, '').replaceAll('\\ ', ' ');
    return target ? [{ target, end: match.index + 1 + written.length }] : [];
  });
}

/** Drops HTML comments that start a line. Those inside a paragraph or a code fence stay. */
export function withoutBlockComments(markdown: string): string {
  if (!markdown.includes('<!--')) return markdown;
  let result = '';
  let at = 0;
  for (const match of blankFences(markdown).matchAll(/^ {0,3}<!--[^]*?(?:-->([ \t]*(?:\r?\n)*)|(?![^]))/gm)) {
    if (match[1] === undefined) break;
    result += markdown.slice(at, match.index);
    at = match.index + match[0].length;
  }
  return result + markdown.slice(at);
}

function blankFences(markdown: string): string {
  return markdown.replace(/^[ \t]*(`{3,}|~{3,})[^]*?(?:\n[ \t]*\1|(?![^]))/gm, blank);
}

function blank(text: string): string {
  return '_'.repeat(text.length);
}

/** An `@path` mention outside code, and where it stands. */
export interface Import {
  target: string;
  start: number;
  end: number;
}

export function importsIn(markdown: string): Import[] {
  return Array.from(blankCode(markdown).matchAll(/(?<=^|\s)@((?:\\ |[^\s\\])+)/g)).flatMap((match) => {
    const written = (match[1] ?? '').replace(/(?<![,;:.!?)])[,;:.!?)]+$/, '');
    const target = written.replace(/#.*/, '').replaceAll('\\ ', ' ');
    return target ? [{ target, start: match.index, end: match.index + 1 + written.length }] : [];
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

/** The text with its fences and its block comments overwritten, so that every offset stays. */
export function blankBlocks(markdown: string): string {
  return blankFences(markdown).replace(/^ {0,3}<!--[^]*?(?:-->|(?![^]))/gm, blank);
}

/** The text with its code overwritten, so that every offset stays. */
export function blankCode(markdown: string): string {
  return blankFences(markdown).replace(/`[^`\n]*`/g, blank);
}

function blankFences(markdown: string): string {
  return markdown.replace(/^[ \t]*(`{3,}|~{3,})[^]*?(?:\n[ \t]*\1|(?![^]))/gm, blank);
}

function blank(text: string): string {
  return '_'.repeat(text.length);
}

// A list of names as one argument. Names come from the user's files, and the shells of Windows have no common way
// to quote some signs, so there those are written as `\u0024`, which no shell acts on.
import { names } from './arguments';

const ESCAPE = /\\u(00[\da-f]{2}|201[c-e])/g;
const UNQUOTABLE = /["$`%!“”„]|\\$/g;
/** PowerShell takes the quotes off a word without a space, even when a `.cmd` launcher then reads it. */
const OPERATOR = /[&|<>^]/g;

export function nameList(all: readonly string[], platform: NodeJS.Platform): string {
  return all.map((name) => escaped(name, platform).replaceAll(',', '\\,')).join(',');
}

export function parseNameList(text: string): string[] {
  return names(text).map((name) => name.replace(ESCAPE, (_, code: string) => String.fromCharCode(parseInt(code, 16))));
}

function escaped(name: string, platform: NodeJS.Platform): string {
  const literal = name.replace(ESCAPE, (lookalike) => escapeOf('\\') + lookalike.slice(1));
  if (platform !== 'win32') return literal;
  const quotable = literal.replace(UNQUOTABLE, escapeOf);
  return name.includes(' ') ? quotable : quotable.replace(OPERATOR, escapeOf);
}

function escapeOf(sign: string): string {
  return `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

import type { VNode } from 'preact';
import { Link } from './controls';
import { hasEditor, send } from './editor';

/** Plain text in which only backticks have a meaning. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

export function SourceLink({ file, line }: { file: string; line: number }): VNode {
  const label = line > 1 ? `${file}:${line}` : file;
  return hasEditor ? <Link onClick={() => send({ type: 'open', file, line })}>{label}</Link> : <span class="muted">{label}</span>;
}

export function matches(filter: string, ...texts: (string | undefined)[]): boolean {
  const haystack = texts.join(' ').toLowerCase();
  return filter.toLowerCase().split(/\s+/).every((word) => haystack.includes(word));
}

import path from 'node:path';
import { t } from '@vscode/l10n';
import { type Files, isInside, portablePath, UnreadableFile } from '../../files/files';
import { Recall } from '../../files/recall';
import { MAX_FOLDERS_WALKED, walk, type WalkOptions } from '../../files/walk';
import { type JsonDocument, type Leniency, parseJsonc } from '../../formats/jsonc';
import { rememberByText } from '../../formats/remember';
import { FIRST_LINE } from '../../formats/text';
import { listOf } from '../../formats/words';
import type { Place } from '../host';
import type { Problem, Source } from '../setup';

export interface JsonFile extends JsonDocument {
  file: string;
  /** Why the host ignores the file although it parses. */
  rejected?: string;
  sourceOf(path: readonly string[]): Source;
}

export const LENIENCY_NAMES: Record<Leniency, string> = { 'a comment': t`a comment`, 'a trailing comma': t`a trailing comma`, 'a byte order mark': t`a byte order mark` };

const recallFor = rememberByText(() => new Recall<{ value: unknown; problems: Problem[]; seen: Set<string> }>(), 200_000);

/** One host's pass over the files. What cannot be read becomes a problem, so one broken file never hides the others. */
export class Reader {
  readonly problems: Problem[] = [];
  /** Every config and text file that was found, whether or not it adds anything. */
  readonly seen = new Set<string>();
  readonly wantsOnlyServers: boolean = false;

  constructor(readonly files: Files, readonly place: Place, readonly hostLabel: string) {}

  text(file: string, rule: Problem['rule'] = 'invalid-config'): string | undefined {
    try {
      const text = this.files.read(file);
      if (text !== undefined) this.seen.add(file);
      return text;
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      this.report({ rule, severity: 'error', message: t`This file cannot be read: ${error.message}.`, source: { file, span: FIRST_LINE }, unparsed: true });
      return undefined;
    }
  }

  /** `rejects` is what this host's parser does not accept in this file. */
  json(file: string, rejects: readonly Leniency[] = []): JsonFile | undefined {
    const text = this.text(file);
    if (text === undefined) return undefined;
    const document = parseJsonc(text);
    const { error } = document;
    if (error) this.invalid({ file, span: error.span }, t`This file is not valid JSON (${error.message}), so nothing in it is loaded.`, { unparsed: true });
    const unaccepted = document.leniencies.filter(({ kind }) => rejects.includes(kind));
    const rejected = unaccepted[0] && t`${this.hostLabel} ignores this whole file, because it has ${listOf(unaccepted.map(({ kind, span }) => t`${LENIENCY_NAMES[kind]} (line ${span.line})`))}.`;
    if (rejected) this.invalid({ file, span: unaccepted[0]!.span }, rejected, { unparsed: true });
    return { ...document, file, rejected, sourceOf: (at) => ({ file, span: document.spanOf(at) }) };
  }

  /** The settings files that exist and that the host accepts. */
  settings(files: readonly string[], rejects: readonly Leniency[] = []): JsonFile[] {
    return [...new Set(files)].flatMap((file) => this.json(file, rejects) ?? []).filter(({ rejected }) => !rejected);
  }

  walk(root: string, options: WalkOptions): string[] {
    const { found, complete } = walk(this.files, root, options);
    if (!complete) {
      const message = t`Only the nearest ${MAX_FOLDERS_WALKED.toLocaleString('en-US')} folders were searched, so files deeper down may be missing from the budget.`;
      this.invalid({ file: root, span: FIRST_LINE }, message, { severity: 'warning' });
    }
    return found;
  }

  /** The Markdown files under a folder, or the one file that the path names. */
  markdownAt(place: string, depth = Infinity): string[] {
    return place.endsWith('.md') ? [place] : this.walk(place, { wanted: (name) => name.endsWith('.md'), depth });
  }

  /** Files of these names in the subfolders of a workspace folder. Hidden and linked folders are not the project's own source. */
  nested(root: string, names: readonly string[]): string[] {
    return this.recalled(['nested', root, names], (reader) => {
      const realRoot = reader.files.realPath(root);
      const enter = (folder: string): boolean => !path.basename(folder).startsWith('.') && isInside(realRoot, reader.files.realPath(folder));
      return reader.walk(root, { wanted: (name) => names.includes(name), enter }).filter((file) => path.dirname(file) !== root);
    });
  }

  /** A costly part of discovery, done again only when what it read has changed. `key` names it, with all that it takes from elsewhere than its reader's files. */
  recalled<T>(key: readonly unknown[], read: (reader: Reader) => T): T {
    if (this.wantsOnlyServers) return read(this);
    const { place, hostLabel } = this;
    const { value, problems, seen } = recallFor(JSON.stringify([hostLabel, place.roots, place.home, key])).over(this.files, (files) => {
      const reader = new Reader(files, place, hostLabel);
      return { value: read(reader), problems: reader.problems, seen: reader.seen };
    });
    for (const problem of problems) this.report(problem);
    for (const file of seen) this.seen.add(file);
    return value as T;
  }

  invalid(source: Source, message: string, more: Partial<Problem> = {}): void {
    this.report({ rule: 'invalid-config', severity: 'error', message, source, ...more });
  }

  report(problem: Problem): void {
    this.problems.push(problem);
  }

  /** A path as the user would write it. */
  show(file: string): string {
    return shortPath(this.place, file);
  }
}

/** Skills, rules and subagents are all found by walking, so this reader finds only servers and settings, and is far quicker. */
export class ServerReader extends Reader {
  override readonly wantsOnlyServers = true;

  override walk(): string[] {
    return [];
  }
}

export function shortPath({ roots, home }: Pick<Place, 'roots' | 'home'>, file: string): string {
  if (roots.some((root) => isInside(root, file))) return portablePath(roots[0], file) || '.';
  return isInside(home, file) ? `~/${portablePath(home, file)}` : file;
}

/** The reverse of `shortPath`, and how a path in a config is read. */
export function fullPath(home: string, folder: string, written: string): string {
  return /^~[\\/]/.test(written) ? path.join(home, written.slice(2)) : path.resolve(folder, written);
}

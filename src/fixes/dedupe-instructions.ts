import path from 'node:path';
import { t } from '@vscode/l10n';
import { Originals, withoutBlocks } from '../budget/repeats';
import type { Workspace } from '../budget/workspace';
import { portablePath, Refusal } from '../files/files';
import { Overlay } from '../files/overlay';
import { parseMarkdown } from '../formats/frontmatter';
import { importsIn } from '../formats/markdown';
import { applySplices, lineEndOf } from '../formats/text';
import { counted, listOf, paragraphOf } from '../formats/words';
import { fullPath } from '../hosts/common/reader';
import { counterFor } from '../tokens/counter';
import { linesStep } from './changes/lines';
import { addImports, harmedHosts, type Loaded, loadedFiles, mayStandInFor, readersOf } from './dedupe/readers';
import { defineFix, type Note } from './fix';
import { allowsOutside, ONLY, type Scoped } from './options';

/** Less than this is not worth an edit, or the line that says where the text is. */
const LEAST_SAVING = 10;

/** One file's edit, which is kept only if it saves tokens and harms no host. */
interface Attempt {
  copy: Loaded;
  originals: Loaded[];
  text: string;
  cause: string;
}

/** Keeps one copy of text that the host loads twice. Every line that differs stays, and no host loses any. */
export const dedupeInstructions = defineFix({
  id: 'dedupe-instructions',
  summary: 'keep one copy of text that is loaded twice, taking it out of any file or of those in --only',
  risk: 'safe',
  options: { only: ONLY },
  editor: () => ({
    isPreferred: true,
    command: {
      name: 'dedupeInstructions',
      label: t`Remove repeated instructions`,
      detail: t`Keeps one copy of text that is loaded twice.`,
    },
  }),
  fit: { rank: 1, candidates: () => [{}] },
  plan(workspace, request, draft, journal) {
    const notes: Note[] = [];
    const obstacles = new Set<string>();
    const changed = new Set<string>();
    // Adding an import is the last resort, so every file is first tried without one.
    for (const propose of [withoutNeedlessImport, withoutRepeats(false), withoutRepeats(true)]) {
      for (const { file } of inOrderOfRemoval(workspace, request)) {
        const current = workspace.over(draft);
        const copy = loadedFiles(current).find((each) => each.file === file);
        const attempt = copy && propose(current, copy);
        if (!attempt) continue;
        const trial = new Overlay(draft);
        const { added, harmed } = carryOut(current, trial, attempt);
        const residentOf = (files: Overlay): number => workspace.scan(workspace.selected, files).totals.resident;
        if (harmed.length > 0) obstacles.add(t`${listOf(harmed)} would lose what is taken out of ${copy.name}.`);
        if (harmed.length > 0 || residentOf(draft) - residentOf(trial) < LEAST_SAVING) continue;
        draft.apply(trial.edits());
        const texts = new Map(attempt.originals.map((original) => [original.file, original.text]));
        journal.add({ kind: 'file', subject: copy.name, action: 'deduplicated' }, ({ edits }) =>
          edits.map((edit) => linesStep(edit, texts)),
        );
        notes.push({ kind: 'info', text: attempt.cause }, ...added);
        changed.add(copy.name);
      }
    }
    if (changed.size === 0 && obstacles.size > 0) throw new Refusal(paragraphOf([...obstacles]));
    if (changed.size === 0) return { title: t`No repeated text can be taken out`, notes: whyNone(workspace) };
    return { title: t`Take repeated text out of ${listOf([...changed], 2)}`, notes };
  },
});

/** A finding may have named a repeat, so the user is told why it stays. */
function whyNone(workspace: Workspace): Note[] {
  const index = new Originals<Loaded>();
  for (const copy of loadedFiles(workspace)) {
    const [repeat] = index.repeatsIn(copy.text, { anywhere: true });
    const isUnderOtherHeadings = index.repeatsIn(copy.text).length === 0;
    index.add(copy);
    if (!repeat) continue;
    const { original } = repeat;
    const isEitherSpare =
      mayStandInFor(workspace, original, copy, true) || mayStandInFor(workspace, copy, original, true);
    if (isEitherSpare && !isUnderOtherHeadings) continue;
    const text = isUnderOtherHeadings
      ? t`${copy.name} repeats text of ${original.name} under other headings, where it may be a rule for something else. If it is not, delete one copy yourself.`
      : t`${copy.name} repeats text of ${original.name}, but each reaches a host or a teammate that the other does not.`;
    return [{ kind: 'info', text }];
  }
  return [];
}

/** The file that the fewest hosts read gives way first, and of those the one that is loaded last. */
function inOrderOfRemoval(workspace: Workspace, request: Scoped & { only?: string[] }): Loaded[] {
  const all = loadedFiles(workspace);
  const unknown = request.only?.find((name) => !all.some((each) => each.name === name));
  if (unknown !== undefined)
    throw new Refusal(t`${workspace.selected.host.label} always loads no file “${unknown}” here.`);
  if (all.length < 2) return [];
  return all
    .filter(({ name, isOwn }) => (request.only?.includes(name) ?? true) && (isOwn || allowsOutside(request)))
    .reverse()
    .sort((a, b) => readersOf(workspace, a).length - readersOf(workspace, b).length);
}

/** The host loads a file by itself, and again where this one imports it. */
function withoutNeedlessImport(workspace: Workspace, copy: Loaded): Attempt | undefined {
  const { files, selected } = workspace;
  const originals = loadedFiles(workspace).filter(
    ({ importers, isLoadedByItself }) => isLoadedByItself && importers.includes(copy.file),
  );
  if (originals.length === 0) return undefined;
  const { text } = copy;
  const splices = importsIn(text)
    .filter(({ target }) => {
      const file = files.realPath(fullPath(selected.place.home, path.dirname(copy.file), target));
      return originals.some((original) => original.file === file);
    })
    .map(({ start, end }) => {
      const rest = /^[ \t]*(\r?\n|$)(\r?\n)?/.exec(text.slice(end));
      const isAlone = rest && /(^\uFEFF?|\n)$/.test(text.slice(0, start));
      // In a sentence the name stays, as a plain mention.
      return { start, end: isAlone ? end + rest[0].length : start + 1, text: '' };
    });
  const names = listOf(originals.map(({ name }) => name));
  const cause = t`${copy.name} imports ${names}, which ${selected.host.label} loads anyway.`;
  return { copy, originals, text: applySplices(text, splices), cause };
}

function withoutRepeats(mayImport: boolean): (workspace: Workspace, copy: Loaded) => Attempt | undefined {
  return (workspace, copy) => {
    const index = new Originals<Loaded>();
    for (const other of loadedFiles(workspace)) if (mayStandInFor(workspace, other, copy, mayImport)) index.add(other);
    const repeats = index.repeatsIn(copy.text);
    if (repeats.length === 0) return undefined;
    const originals = [...new Set(repeats.map(({ original }) => original))];
    const rest = withoutBlocks(
      copy.text,
      repeats.map(({ block }) => block),
    );
    const count = counterFor(workspace.scan(workspace.selected).tokenizer);
    const tokens = counted(count(copy.text) - count(rest), 'token');
    const cause = t`${copy.name} repeats about ${tokens} of ${listOf(
      originals.map(({ name }) => name),
      3,
    )}. Every line that differs stays.`;
    return { copy, originals, text: withSignpost(workspace, copy, rest, originals), cause };
  };
}

/** What is left of a file that was mostly a copy makes sense only to a reader who knows where the rest is. */
function withSignpost(
  { files, selected }: Workspace,
  copy: Loaded,
  rest: string,
  originals: readonly Loaded[],
): string {
  const { body } = parseMarkdown(rest);
  if (rest.length > copy.text.length / 2) return rest;
  const root = files.realPath(selected.place.roots[0]);
  const paths = originals.map(({ file, name, isOwn }) => (isOwn ? portablePath(root, file) : name)).join(', ');
  const eol = lineEndOf(copy.text);
  const title = /^\s*# .*(\r?\n|$)/.exec(body)?.[0] ?? '';
  const below = body.slice(title.length).replace(/^(\r?\n)+/, '');
  const above = rest.slice(0, rest.length - body.length) + (title && title.trimEnd() + eol + eol);
  return below.trim() === '' ? `${above}See ${paths}.${eol}` : `${above}This adds to ${paths}.${eol}${eol}${below}`;
}

/** Gives notes on the imports that it added, and the labels of the hosts that would lose text. */
function carryOut(workspace: Workspace, trial: Overlay, attempt: Attempt): { added: Note[]; harmed: string[] } {
  const { copy, originals, text } = attempt;
  // Hosts are first judged with the file still there. One that reads another only in its absence cannot be counted on.
  trial.write(copy.file, text);
  const added = addImports(workspace, trial, copy, originals);
  const harmed = harmedHosts(workspace, trial);
  if (harmed.length > 0 || trial.read(copy.file)?.trim() !== '') return { added, harmed };
  trial.write(copy.file, null);
  return { added, harmed: harmedHosts(workspace, trial) };
}

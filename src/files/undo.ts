import fs from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { assertUnchanged, HalfWritten, removeEmptyFolders, succeeds, textOf, type Write, writeEdits } from './apply';
import { Disk, statOf } from './disk';
import { isInside, Refusal, upwardsFrom } from './files';
import { withRemedy } from './surface';
import type { FileEdit } from './overlay';
import { digest, writePrivateJson } from './private-store';
import { type Interrupted, recover } from './recovery';
import { branchOf, readRecord, recordFor, reverseOf, type UndoRecord } from './undo-record';

const UNDO_DAYS = 30;
/** No write takes this long, so an older unfinished record only shares its process id with a live process. */
const LONGEST_WRITE_MS = 60_000;
const OWNER = /\.(\d+)\.unfinished$/;

export interface Undone {
  title: string;
  files: string[];
}

/** Whether all that has changed in a generated file since the fix wrote it is our own rebuilding. */
export type IsRebuilt = (edit: FileEdit, current: string | null) => boolean;

/**
 * A workspace's written fixes. Records hold the old bytes, secrets included, so they are private and expire.
 * While a fix or an undo writes, its record's name says that it is unfinished and which process owns it.
 */
export class UndoHistory {
  private readonly folder: string;

  constructor(
    private readonly store: string,
    private readonly workspace: string,
  ) {
    this.folder = path.join(store, digest(workspace));
  }

  /** Writes the edits, remembers how to take them back, and returns the id by which to do that. */
  commit(title: string, edits: FileEdit[]): string {
    const id = String(Math.max(Date.now(), Number(this.ids().at(-1) ?? 0) + 1));
    const recordFile = this.fileOf(id);
    writePrivateJson(unfinished(recordFile), recordFor(title, edits, this.workspace));
    try {
      this.assertAlone();
      writeEdits(edits);
    } catch (error) {
      // A record that cannot be removed or renamed stays unfinished, and the next start deals with it.
      if (error instanceof HalfWritten) claim(unfinished(recordFile), recordFile);
      else succeeds(() => fs.rmSync(unfinished(recordFile)));
      throw asRefusal(error);
    }
    if (!claim(unfinished(recordFile), recordFile))
      throw new Refusal(t`${recordFile} could not be written, so the next start takes the fix back.`);
    removeEmptyFolders(edits.filter(({ after }) => after === null).flatMap(({ file }) => this.foldersMadeFor(file)));
    return id;
  }

  /** The files that `undo` would write. */
  pendingFiles(id?: string): string[] {
    return this.open(id).record.edits.map(({ file }) => file);
  }

  /** Takes back the fix with this id, or else the last one. A refusal keeps its record. */
  undo(isRebuilt: IsRebuilt, id?: string): Undone {
    const { recordFile, record } = this.open(id);
    const reversed = this.reversalOf(record, isRebuilt);
    if (!claim(recordFile, unfinished(recordFile))) throw busy();
    try {
      this.assertAlone();
      writeEdits(reversed);
    } catch (error) {
      claim(unfinished(recordFile), recordFile);
      throw asRefusal(error);
    }
    removeEmptyFolders(record.createdFolders);
    succeeds(() => fs.rmSync(unfinished(recordFile)));
    return { title: record.title, files: reversed.map(({ file }) => file) };
  }

  /** Forgets the last fix, even one whose record is damaged, and leaves its edits in place. */
  skip(): Undone {
    const recordFile = this.fileOf(this.lastId());
    const title = readRecord(recordFile)?.title ?? 'a damaged record';
    fs.rmSync(recordFile, { force: true, recursive: true });
    return { title, files: [] };
  }

  /**
   * The texts that the file had before each fix, newest first. Those of the fix that wrote `mark` into a receipt come
   * ahead of all others, and are found even if the workspace has been moved since.
   */
  *earlierTexts(file: string, mark: string): Generator<string> {
    const relative = path.sep + path.relative(this.workspace, file);
    const recordsIn = (folders: string[]): UndoRecord[] =>
      folders.flatMap((folder) => pathsIn(folder).reverse()).flatMap((each) => readRecord(each) ?? []);
    const hasMark = ({ edits }: UndoRecord): boolean => edits.some(({ after }) => after?.includes(mark));
    const textsIn = (records: UndoRecord[]): string[] =>
      records.flatMap(
        ({ edits }) => edits.find((edit) => edit.file === file || edit.file.endsWith(relative))?.before ?? [],
      );
    const own = recordsIn([this.folder]);
    yield* textsIn(own.some(hasMark) ? own.filter(hasMark) : recordsIn(pathsIn(this.store)).filter(hasMark));
    yield* own.flatMap(({ edits }) => edits.find((edit) => edit.file === file)?.before ?? []);
  }

  hasRecords(): boolean {
    return this.ids().length > 0;
  }

  /**
   * Deals with each fix or undo whose process died part-way. Unless that takes the fix back, it can still be undone.
   */
  recover(): Interrupted[] {
    const abandoned = this.othersUnfinished().filter(({ owner }) => !isAlive(owner));
    return abandoned.flatMap(({ file }): Interrupted[] => {
      const record = readRecord(file);
      const recordFile = file.replace(OWNER, '');
      if (!record || !claim(file, unfinished(recordFile))) return [];
      try {
        const recovery = recover(record);
        if (recovery === 'taken-back') fs.rmSync(unfinished(recordFile));
        else fs.renameSync(unfinished(recordFile), recordFile);
        return [{ title: record.title, recovery }];
      } catch {
        // What cannot be written now must not hide the budget. The next start tries again.
        claim(unfinished(recordFile), file);
        return [{ title: record.title, recovery: 'left-half-done' }];
      }
    });
  }

  /** Deletes old records of every workspace, including those that are never opened again. */
  expire(): void {
    const oldest = Date.now() - UNDO_DAYS * 24 * 60 * 60 * 1000;
    for (const file of pathsIn(this.store).flatMap(pathsIn)) {
      const stats = statOf(file);
      // Housekeeping, which a read-only store must not turn into a failure.
      if (stats?.isFile() && stats.mtimeMs < oldest) succeeds(() => fs.rmSync(file));
    }
  }

  /**
   * The writes that restore the files which do not hold their old text already. Refuses if they would lose anything.
   */
  private reversalOf({ title, branch, edits }: UndoRecord, isRebuilt: IsRebuilt): Write[] {
    const reversed = edits.flatMap((edit): Write[] => {
      const current = textOf(edit.file);
      if (current === edit.before) return [];
      return [reverseOf(edit, edit.generated && isRebuilt(edit, current) ? current : edit.after)];
    });
    // Git switches only the files that it tracks, so another branch may hold the rest of the fix.
    if (reversed.length < edits.length && branch !== undefined && branch !== branchOf(this.workspace))
      throw new Refusal(
        withWayOn(
          t`The fix (${title}) was made on the branch “${branch}”, and not all of it is here. Nothing was changed. Undo it on that branch.`,
        ),
      );
    if (reversed.length === 0)
      throw new Refusal(
        withWayOn(
          t`The files are already as they were before the fix (${title}), so it may be on another branch or in a stash. Nothing was changed.`,
        ),
      );
    assertUnchanged(reversed, (file) =>
      withWayOn(
        t`${file} has changed since the fix (${title}). Nothing was changed. Revert it from the list of changes, which keeps later edits.`,
      ),
    );
    return reversed;
  }

  /**
   * Each writer stores its unfinished record before it looks for another's,
   * so if two start at once, at least one refuses.
   */
  private assertAlone(): void {
    const isWriting = ({ file, owner }: { file: string; owner: number }): boolean =>
      isAlive(owner) && Date.now() - (statOf(file)?.ctimeMs ?? 0) < LONGEST_WRITE_MS;
    if (this.othersUnfinished().some(isWriting)) throw busy();
  }

  /** The file's folder, and those above it as far as a host's own, such as `.claude`. */
  private foldersMadeFor(file: string): string[] {
    const folders = upwardsFrom(path.dirname(file)).filter((folder) => !isInside(folder, this.workspace));
    return folders.slice(
      0,
      Math.max(
        folders.findIndex((folder) => path.basename(folder).startsWith('.')),
        0,
      ) + 1,
    );
  }

  private othersUnfinished(): { file: string; owner: number }[] {
    return pathsIn(this.folder)
      .map((file) => ({ file, owner: Number(OWNER.exec(file)?.[1]) }))
      .filter(({ owner }) => owner > 0 && owner !== process.pid);
  }

  /** Oldest first. */
  private ids(): string[] {
    return pathsIn(this.folder).flatMap((file) => /^(\d+)\.json$/.exec(path.basename(file))?.[1] ?? []);
  }

  private lastId(): string {
    const id = this.ids().at(-1);
    if (!id)
      throw new Refusal(t`There is no fix to undo in this workspace. Fixes can be undone for ${UNDO_DAYS} days.`);
    return id;
  }

  private fileOf(id: string): string {
    return path.join(this.folder, `${id}.json`);
  }

  private open(id?: string): { recordFile: string; record: UndoRecord } {
    if (id !== undefined && !this.ids().includes(id)) throw new Refusal(t`That fix has already been undone.`);
    const recordFile = this.fileOf(id ?? this.lastId());
    const record = readRecord(recordFile);
    if (record) return { recordFile, record };
    if (!fs.existsSync(recordFile)) throw busy();
    throw new Refusal(withWayOn(t`${recordFile} is damaged or was written by a newer version. Nothing was changed.`));
  }
}

/** For a fix that cannot be undone, and so stands in the way of those before it. */
function withWayOn(message: string): string {
  return withRemedy(message, {
    editor: t`Earlier fixes can be reverted from the list of changes.`,
    terminal: '“undo --skip” moves on to the fix before.',
  });
}

function busy(): Refusal {
  return new Refusal(t`Another window or command is changing this workspace. Nothing was changed. Try again.`);
}

function asRefusal(error: unknown): unknown {
  if (!(error instanceof HalfWritten)) return error;
  const remedy = t`Other files were written already, and could not be put back. No text is lost: mend the cause, then undo the fix.`;
  return new Refusal(`${error.message} ${remedy}`);
}

function unfinished(recordFile: string): string {
  return `${recordFile}.${process.pid}.unfinished`;
}

function pathsIn(folder: string): string[] {
  return new Disk().list(folder).map(({ name }) => path.join(folder, name));
}

/** Of several processes that rename one file, only one succeeds. */
function claim(from: string, to: string): boolean {
  return succeeds(() => fs.renameSync(from, to));
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    // Another user's process, or one outside this sandbox.
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

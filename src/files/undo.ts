import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { assertUnchanged, bytesOf, missingFolders, removeEmptyFolders, removeTemporaryFiles, writeEdits } from './apply';
import { statOf } from './disk';
import { Refusal } from './files';
import type { FileEdit } from './overlay';
import { digest, parseStored, writePrivateJson } from './private-store';

export const UNDO_DAYS = 30;

const undoRecord = z.object({
  version: z.literal(1),
  title: z.string(),
  edits: z.array(z.object({ file: z.string(), before: z.string().nullable(), after: z.string().nullable(), generated: z.boolean().optional() })),
  createdFolders: z.array(z.string()),
});
type UndoRecord = z.infer<typeof undoRecord>;

/** A workspace's written fixes. Records hold the old bytes, secrets included, so they are private and expire. */
export class UndoHistory {
  private readonly folder: string;

  constructor(private readonly store: string, workspace: string) {
    this.folder = path.join(store, digest(workspace));
  }

  /** Writes the edits and remembers how to take them back. */
  commit(title: string, edits: FileEdit[]): void {
    assertUnchanged(edits, 'the preview');
    const sequence = Math.max(Date.now(), Number.parseInt(this.names().at(-1) ?? '0') + 1);
    const recordFile = path.join(this.folder, `${sequence}.json`);
    // The record comes first and counts as unfinished until the last file is written, so that `recover` can take back half a fix.
    writePrivateJson(unfinished(recordFile), { version: 1, title, edits, createdFolders: missingFolders(edits) } satisfies UndoRecord);
    try {
      writeEdits(edits);
    } catch (error) {
      fs.rmSync(unfinished(recordFile));
      throw error;
    }
    fs.renameSync(unfinished(recordFile), recordFile);
    removeEmptyFolders(edits.filter(({ after }) => after === null).map(({ file }) => path.dirname(file)));
  }

  /** The files that `undo` would write. */
  pendingFiles(): string[] {
    return this.last().record.edits.map(({ file }) => file);
  }

  undo(): { title: string; files: string[] } {
    const { recordFile, record } = this.last();
    const reversed = record.edits.flatMap(({ file, before, after, generated }): FileEdit[] => {
      const current = bytesOf(file)?.toString() ?? null;
      return current === before ? [] : [{ file, before: generated ? current : after, after: before }];
    });
    assertUnchanged(reversed, `the fix (${record.title})`, ' Take the fix back by hand or with restore-skills; “undo --skip” then moves on to the one before.');
    fs.renameSync(recordFile, unfinished(recordFile));
    try {
      writeEdits(reversed);
    } catch (error) {
      fs.renameSync(unfinished(recordFile), recordFile);
      throw error;
    }
    removeEmptyFolders(record.createdFolders);
    fs.rmSync(unfinished(recordFile));
    return { title: record.title, files: reversed.map(({ file }) => file) };
  }

  /** Forgets the last fix and leaves its edits in place. */
  skip(): { title: string; files: string[] } {
    const { recordFile, record } = this.last();
    fs.rmSync(recordFile);
    return { title: record.title, files: [] };
  }

  hasRecords(): boolean {
    return this.names().length > 0;
  }

  /** Puts back the old bytes of a fix or an undo whose process died part-way. A file that has been edited since is left alone. */
  recover(): void {
    for (const name of fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : []) {
      const owner = Number(/\.(\d+)\.unfinished$/.exec(name)?.[1]);
      const recordFile = path.join(this.folder, name);
      const record = owner && !isAlive(owner) ? parseStored(bytesOf(recordFile)?.toString(), undoRecord) : undefined;
      if (!record) continue;
      const written = record.edits.filter(({ file, after }) => (bytesOf(file)?.toString() ?? null) === after);
      writeEdits(written.map(({ file, before, after }) => ({ file, before: after, after: before })));
      removeTemporaryFiles(record.edits);
      removeEmptyFolders(record.createdFolders);
      fs.rmSync(recordFile, { force: true });
    }
  }

  /** Deletes old records of every workspace, including those that are never opened again. */
  expire(): void {
    const oldest = Date.now() - UNDO_DAYS * 24 * 60 * 60 * 1000;
    for (const name of fs.existsSync(this.store) ? fs.readdirSync(this.store, { recursive: true, encoding: 'utf8' }) : []) {
      const stats = statOf(path.join(this.store, name));
      if (stats?.isFile() && stats.mtimeMs < oldest) fs.rmSync(path.join(this.store, name), { force: true });
    }
  }

  private names(): string[] {
    return (fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : []).filter((name) => name.endsWith('.json')).sort();
  }

  private last(): { recordFile: string; record: UndoRecord } {
    const name = this.names().at(-1);
    if (!name) throw new Refusal(`There is no fix to undo in this workspace. Fixes can be undone for ${UNDO_DAYS} days.`);
    const recordFile = path.join(this.folder, name);
    const record = parseStored(fs.readFileSync(recordFile, 'utf8'), undoRecord);
    if (!record) throw new Refusal(`${recordFile} is damaged or was written by a newer version. Nothing was changed.`);
    return { recordFile, record };
  }
}

function unfinished(recordFile: string): string {
  return `${recordFile}.${process.pid}.unfinished`;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

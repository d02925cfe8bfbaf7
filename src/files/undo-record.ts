import { spawnSync } from 'node:child_process';
import path from 'node:path';
import * as z from 'zod/mini';
import { bytesOf, missingFolders, type Write } from './apply';
import { unlessRefused } from './files';
import type { FileEdit } from './overlay';
import { modeOf } from './permissions';
import { parseStored } from './private-store';

const undoRecord = z.object({
  version: z.literal(1),
  title: z.string(),
  /** The Git branch that the fix was written on. */
  branch: z.optional(z.string()),
  edits: z.array(
    z.object({
      file: z.string(),
      before: z.nullable(z.string()),
      after: z.nullable(z.string()),
      generated: z.optional(z.boolean()),
      sources: z.optional(z.array(z.string())),
      /** For a file that the fix deleted: the permissions to bring it back with. */
      oldMode: z.optional(z.number()),
    }),
  ),
  createdFolders: z.array(z.string()),
});
export type UndoRecord = z.infer<typeof undoRecord>;
export type RecordedEdit = UndoRecord['edits'][number];

/** The record of edits that are about to be written. */
export function recordFor(title: string, edits: readonly FileEdit[], workspace: string): UndoRecord {
  return {
    version: 1,
    title,
    branch: branchOf(workspace),
    edits: edits.map((edit) => (edit.after === null ? { ...edit, oldMode: modeOf(edit.file) } : edit)),
    createdFolders: missingFolders(edits),
  };
}

/** Undefined if it is gone, damaged or of a later version. */
export function readRecord(file: string): UndoRecord | undefined {
  return parseStored(unlessRefused(() => bytesOf(file))?.toString(), undoRecord);
}

/** The write that takes an edit back, for a file that now holds `current`. */
export function reverseOf({ file, before, oldMode }: RecordedEdit, current: string | null): Write {
  return { file, before: current, after: before, mode: oldMode };
}

/** Undefined outside a repository, without Git, and at a detached commit. */
export function branchOf(folder: string): string | undefined {
  const { status, stdout } = spawnSync('git', ['-C', folder, 'symbolic-ref', '--quiet', '--short', 'HEAD'], {
    // Windows looks for a program in the current folder first, which may be someone else's repository.
    cwd: path.dirname(process.execPath),
    encoding: 'utf8',
    windowsHide: true,
  });
  return status === 0 ? stdout.trim() : undefined;
}

// Plans a fix that is already in hand. This knows nothing of the registry, so that Fit to budget can use it.
import { t } from '@vscode/l10n';
import type { Scan } from '../budget/scan';
import { isUnknown } from '../budget/server-status';
import type { Session } from '../budget/session';
import { isInWorkspace, isUnderRoots, type Workspace } from '../budget/workspace';
import { Refusal, refusingUnreadable } from '../files/files';
import { type FileEdit, Overlay } from '../files/overlay';
import { withRemedy } from '../files/surface';
import { listOf } from '../formats/words';
import { shortPath } from '../hosts/common/reader';
import { Journal, type PendingChange } from './changes/journal';
import { isReceiptFile } from './changes/receipt-files';
import { writeReceipts } from './changes/record';
import type { Fix, Note, Outcome } from './fix';
import { allowsOutside, schemaOf, type Scoped } from './options';

export interface Planned extends Outcome {
  edits: FileEdit[];
  /** Those whose receipts are not among the edits yet. */
  changes: PendingChange[];
  /** What it acts on. */
  subjects: string[];
  /** On the selected session. */
  effect: Effect;
}

export interface Effect {
  before: number;
  after: number;
  /** Null when the fix removes a server that has not been measured. */
  saves: number | null;
}

export function planOne(workspace: Workspace, fix: Fix, given: object): Planned {
  const options = checkedOptions(workspace, fix, given);
  const draft = new Overlay(workspace.files);
  const journal = new Journal(draft);
  const outcome = refusingUnreadable(() => fix.plan(workspace, options, draft, journal));
  const edits = refusingUnreadable(() => draft.edits());
  const notes = [...outcome.notes, ...outsideNotes(workspace, options, edits)];
  if (journal.parts.length === 0) journal.add({ kind: 'file', subject: fix.id, action: 'changed' });
  const changes = outcome.changes ?? (fix.leavesNoReceipt ? [] : [{ fix: fix.id, parts: journal.parts }]);
  // A receipt's name costs tokens only on a host that draws the folders. Elsewhere it can wait for the preview.
  const drawsFolders = workspace.selected.host.kinds['folder-tree'] !== undefined;
  const written = drawsFolders
    ? { edits: withReceipts(workspace, { edits, changes }), changes: [] }
    : { edits, changes };
  const effect = effectOf(workspace, workspace.selected, written.edits);
  if (outcome.ifNoSaving && effect.after >= effect.before) throw new Refusal(outcome.ifNoSaving);
  return { ...outcome, ...written, notes, effect, subjects: [...new Set(journal.parts.map(({ subject }) => subject))] };
}

/** All that applying a plan writes. */
export function withReceipts(workspace: Workspace, { edits, changes }: Pick<Planned, 'edits' | 'changes'>): FileEdit[] {
  if (edits.length === 0 || changes.length === 0) return edits;
  const draft = new Overlay(workspace.files).apply(edits);
  return refusingUnreadable(() => {
    writeReceipts(workspace, draft, changes);
    return draft.edits();
  });
}

/**
 * A saving is the budget computed again with the edits laid over it,
 * which stays right at listing caps and deferral thresholds.
 */
export function effectOf(workspace: Workspace, session: Session, edits: readonly FileEdit[]): Effect {
  const before = workspace.scan(session);
  const after = edits.length === 0 ? before : workspace.scan(session, new Overlay(workspace.files).apply(edits));
  const unknown = ({ servers }: Scan): number => servers.filter(isUnknown).length;
  return {
    before: before.totals.resident,
    after: after.totals.resident,
    saves: unknown(after) < unknown(before) ? null : before.totals.resident - after.totals.resident,
  };
}

/** A request can come from the panel or from another extension, so its types are checked again here. */
function checkedOptions({ fixDefaults }: Workspace, fix: Fix, given: object): Scoped {
  const stated = Object.entries(given).filter(([, value]) => value !== undefined && value !== null);
  const result = schemaOf(fix.options).safeParse({ ...fixDefaults, ...Object.fromEntries(stated) });
  if (result.success) return result.data;
  const option = String(result.error.issues[0]?.path[0]);
  throw new Refusal(t`The option “${option}” of the fix “${fix.id}” has an invalid value.`);
}

/**
 * Edits are kept by real path, so a symlink or a `../` that leads out of the workspace is caught here for every fix.
 */
function outsideNotes(workspace: Workspace, request: Scoped, edits: readonly FileEdit[]): Note[] {
  const outside = edits
    .filter(({ file }) => !isInWorkspace(workspace, file) && !isReceiptFile(file))
    .map(({ file }) => shortPath(workspace.selected.place, file));
  if (outside.length === 0) return [];
  if (edits.every(({ file }) => isUnderRoots(workspace, file) || isReceiptFile(file)))
    return [userWideNote(request, listOf(outside, 3))];
  if (!allowsOutside(request))
    throw new Refusal(
      withRemedy(t`This would write outside the workspace, to ${listOf(outside, 3)}.`, {
        terminal: 'Add --scope user or --scope all to allow that.',
      }),
    );
  return [
    {
      kind: 'warning',
      text: t`This writes outside the workspace, to ${listOf(outside, 3)}, so it affects your other projects too.`,
    },
  ];
}

function userWideNote(request: Scoped, files: string): Note {
  if (!allowsOutside(request))
    throw new Refusal(
      withRemedy(t`This would change ${files}, which all your projects use.`, {
        terminal: 'Add --scope user or --scope all to allow that.',
      }),
    );
  return { kind: 'warning', text: t`This changes ${files}, which all your projects use.` };
}

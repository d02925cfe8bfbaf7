import type { Workspace } from '../budget/workspace';
import type { Overlay } from '../files/overlay';
import type { Journal, PendingChange } from './changes/journal';
import type { OptionsOf, OptionTable, Scoped } from './options';

/** All that there is to know about one fix. The CLI, the editor and Fit to budget offer it from this. */
export interface Fix<Id extends string = string, Options = Scoped> {
  id: Id;
  /** For `fix --help`. */
  summary: string;
  /**
   * `safe`: the agent can do all that it could, the same way. `trade-off`: it must look something up first.
   * `loss`: something is gone.
   */
  risk: Risk;
  options: OptionTable;
  /** True for a fix that only takes another back, or rebuilds what follows from other files. */
  leavesNoReceipt?: boolean;
  /** True if it goes by the use seen in conversations, which must then be read first. */
  readsUse?: boolean;
  /** True if its preview tells what it would have done to past results, which must then be replayed first. */
  readsResults?: boolean;
  /** A function, because labels are translated when they are shown. */
  editor?(): EditorPlaces;
  /** Present if Fit to budget may choose it. */
  fit?: {
    /** Lower ranks are less intrusive, and are tried first. */
    rank: number;
    /** True if it adds a fixed cost and puts servers out of other fixes' reach, so that Fit also tries without it. */
    blocksOthers?: boolean;
    /** True if its steps are listed unticked, and taken only when the user names them. */
    isUsersChoice?: boolean;
    /** True if several of its steps can save what none does alone, as under a listing's cap. */
    savesTogether?: boolean;
    /** The heaviest first. */
    candidates(workspace: Workspace): Options[];
    /** The candidates to use up before any other. */
    prefers?(workspace: Workspace, options: Options): boolean;
  };
  /** Writes its edits into the draft, and tells the journal what each is for. Or it throws a `Refusal`. */
  plan(workspace: Workspace, options: Options, draft: Overlay, journal: Journal): Outcome;
}

export const RISKS = ['safe', 'trade-off', 'loss'] as const;
export type Risk = (typeof RISKS)[number];

/** Infers the type of a fix's options from their table. */
export function defineFix<Id extends string, Table extends OptionTable>(
  fix: Fix<Id, OptionsOf<NoInfer<Table>>> & { options: Table },
): Fix<Id, OptionsOf<Table>> {
  return fix;
}

/** Where the editor offers a fix. This is plain data, and the thing under the cursor reaches the fix as `only`. */
export interface EditorPlaces {
  /** A code action on a server's entry. */
  serverAction?: { order: number };
  /** A link under a server in the panel. */
  serverLink?: { order: number; label: string };
  sectionAction?: boolean;
  /** A code action on a skill in this state. */
  skillAction?: 'convertible' | 'hidden';
  /** Whether Auto Fix may pick it when it is a finding's first fix. */
  isPreferred?: boolean;
  /** A command, which the manifest must list as `contextBudget.NAME`. Choose a Fix shows its label and detail. */
  command?: { name: string; label: string; detail: string; asks?: CommandQuestion };
}

export type CommandQuestion =
  | { for: 'servers' | 'target' | 'plugin' | 'subagent' | 'built-in' | 'audience'; title: string }
  | { for: 'skills'; title: string; state: 'convertible' | 'hidden'; ifNone: string };

export interface Outcome {
  title: string;
  notes: LazyNote[];
  /** Set when the fix is pointless unless it saves tokens: what to say if it would not. */
  ifNoSaving?: string;
  /** Resident tokens that come later: some hosts list a new subagent only once the user has accepted it. */
  dueOnAcceptance?: number;
  /** For a fix that is made of others: their changes, in place of one of its own. */
  changes?: PendingChange[];
  /** Something that the user can ask for with it. It is on when the request has these options. */
  extra?: () => Extra | undefined;
  /** For `fit`: `reached` is the resident tokens above the baseline that its ticked steps leave. */
  fit?: { target: number; reached: number; steps: FitStep[] };
}

export interface Extra {
  label: string;
  options: Record<string, true>;
}

export interface FitStep {
  /** What to put in `without` to untick it, or in `with` to tick it. */
  key: string;
  title: string;
  saves: number;
  risk: Risk;
  isOn: boolean;
  /** True for a step that is taken only when it is named in `with`. */
  isUsersChoice: boolean;
}

export interface Note {
  kind: 'info' | 'warning';
  text: string;
  /** For `fit`: the key of the step that it is about. */
  step?: string;
}

/**
 * A note that takes scans or reads of its own is a function.
 * Only a preview calls it, so pricing an offer never pays for it.
 */
export type LazyNote = Note | (() => Note[]);

export function resolveNotes(notes: readonly LazyNote[]): Note[] {
  return notes.flatMap((note) => (typeof note === 'function' ? note() : note));
}

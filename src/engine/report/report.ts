// What the engine tells the CLI, the extension and the panel.
// `Report` is also the JSON of `scan`, so no field is ever renamed.
import type { ServerState } from '../../budget/server-status';
import type { UseRow } from '../../budget/use';
import type { TransientPart } from '../../conversations/live-context';
import type { FitStep, Note, Outcome, Risk } from '../../fixes/fix';
import type { FixMenu } from '../../fixes/menu';
import type { FixRequest } from '../../fixes/registry';
import type { Effect } from '../../fixes/plan';
import type { Span } from '../../formats/text';
import type { Scope } from '../../hosts/kinds/entry';
import type { BuiltIn } from '../../hosts/own-part';
import type { Observation, PieceKind } from '../../hosts/piece';
import type { Ignoring, Offer, Severity } from '../../rules/rule';
import type { Catalog } from '../../servers/catalog';
import type { Input } from '../../servers/launch';
import type { Tokenizer } from '../../tokens/tokenizers';
import type { ChangeList } from '../changes/change-report';
import type { ReportConversation } from '../conversations/conversation-report';
import type { PackageCosts, Publishes, ServerCosts } from '../subject/subject-report';

export type {
  FitStep,
  FixRequest,
  Ignoring,
  Input,
  Observation,
  Offer,
  ReportConversation,
  Risk,
  ServerState,
  Severity,
  Span,
  TransientPart,
};

/** Paths are relative to the workspace's first folder, start with `~/`, or are absolute. */
export interface Report {
  schemaVersion: 1;
  host: string;
  hostLabel: string;
  /** The host's release whose real requests the figures were compared with. */
  checkedAgainst: string | null;
  /** The release on this machine, where its files tell. */
  installedVersion?: string;
  /** When the host was last verified here, while that still holds. */
  verified?: { at: number; hostVersion: string };
  model: string;
  /** For a model that the host's table lacks: the one whose figures stand in. */
  modelAssumedLike: string | null;
  tokenizer: Tokenizer;
  /** True when the tokenizer is not the model's own. */
  estimated: boolean;
  window: number;
  /** Whether tool definitions are deferred. */
  toolSearch: boolean;
  /** The limit on resident tokens above the baseline. */
  budget: number;
  /** False while the totals may lack a server's tools, or anything in `unread` or `unmeasuredHooks`. */
  complete: boolean;
  /** Absent from the report of a captured request. */
  unread?: Unread[];
  unmeasuredHooks?: UnmeasuredHook[];
  totals: { baseline: number | null; resident: number; onDemand: number; transient: number | null };
  items: ReportItem[];
  servers: ReportServer[];
  plugins?: ReportPlugin[];
  findings: ReportFinding[];
  conversation: ReportConversation | null;
  /** Why transcripts that may be newer than that one could not be read. */
  transcriptNotices?: string[];
  /** The folder that the host starts in, where that is below the workspace's. */
  folder?: string;
  /** Present when the workspace is also a package. */
  publishes?: Publishes;
  /** One of these is present when the report is of that subject alone. */
  package?: PackageCosts;
  server?: ServerCosts;
  folders?: FolderCost[];
  /** Present when the report is of a captured request and not of a workspace. */
  capture?: {
    file: string;
    request: number;
    isWindowAssumed: boolean;
    requests: { api: string; model: string | null; tools: number; parts: number }[];
    uncountedMedia: number;
  };
}

/** A report without its long lists: what the gauge shows. */
export type Summary = Omit<Report, 'items' | 'plugins' | 'findings' | 'transcriptNotices' | 'capture'>;

/** A file or folder that the totals lack, in whole or in part. */
export interface Unread {
  file: string;
  line: number;
  reason: string;
}

/** A hook or a plugin in code that can add to every request, and whose size no run of the host has shown. */
export interface UnmeasuredHook {
  name: string;
  plugin?: string;
  file: string;
  line: number;
}

export interface HostComparison {
  hosts: (Pick<Report, 'model' | 'checkedAgainst' | 'estimated' | 'complete' | 'toolSearch' | 'tokenizer'> & {
    id: string;
    label: string;
    /** Whether the project's files point to it. */
    inUse: boolean;
    tools: number;
    skills: number;
    baseline: number | null;
    /** Resident tokens above the baseline. */
    added: number;
    /** The same tokens by kind. */
    kinds: Pick<ReportItem, 'kind' | 'resident'>[];
    /** The same tokens by server, plugin, file and listing, largest first. */
    rows: CostRow[];
    /** The baseline, by kind of built-in. */
    ownRows: CostRow[];
    /** The project's files that add to the selected host's requests, and that this host does not read. */
    skipped: string[];
    /** What makes it incomplete: these, and the servers and hooks of these names. */
    unread: Unread[];
    unmeasured: string[];
  })[];
  /** What the selected host's set-up would add with everything loaded, and with instruction files and names only. */
  ceiling: number;
  floor: number;
  ceilingRows: CostRow[];
  floorRows: CostRow[];
}

/** One of the parts that a figure is the sum of. */
export interface CostRow {
  label: string;
  kind: PieceKind;
  tokens: number;
}

/** Which host an editor shows, and which it may offer in its place. */
export interface HostKeeping {
  kept: string;
  instead?: { id: string; label: string };
}

/** What a host adds when it starts in a folder. */
export interface FolderCost extends Pick<Report, 'host' | 'hostLabel' | 'budget' | 'estimated' | 'complete'> {
  folder: string;
  added: number;
}

export interface ReportItem {
  kind: PieceKind;
  name: string;
  server?: string;
  plugin?: string;
  file?: string;
  line?: number;
  resident: number;
  onDemand: number;
  why: string;
  /** For a size that the host itself has shown. */
  observed?: Observation;
  /** True when its size is not known. Its figures are then 0, so that items still add up to the totals. */
  isUnmeasured?: boolean;
  /** For the host's own part. They add up to it. */
  parts?: ReportBuiltIn[];
}

export interface ReportBuiltIn extends Omit<BuiltIn, 'tokens'> {
  resident: number;
}

export interface ReportPlugin {
  name: string;
  state: 'installed' | 'missing';
  file: string;
  line: number;
  /** The sums of its items. Null for one that is missing. */
  resident: number | null;
  onDemand: number | null;
  complete: boolean;
}

export interface ReportServer {
  name: string;
  file: string;
  line: number;
  state: ServerState;
  reason?: string;
  /** These three are null unless it is measured, except that verifying can show `resident`. */
  tools: number | null;
  resident: number | null;
  onDemand: number | null;
  /** When its tools were listed or imported, in milliseconds since 1970. */
  measuredAt?: number;
  /** Where its tools come from, when we did not list them ourselves. */
  origin?: Catalog['origin'];
  /**
   * False when there is nothing to start: it is off, its entry is invalid,
   * or it is a gateway, whose tools follow from its files.
   */
  measurable: boolean;
  /** The gateway that it is behind. */
  behind?: string;
}

export interface ReportFinding {
  rule: string;
  severity: Severity;
  message: string;
  file: string;
  line: number;
  subjects: string[];
  fixes: Offer[];
  /** Absent from the report of a captured request. */
  ignoring?: Ignoring;
}

/** Picks one session: a host, and the folder that it starts in. */
export interface SessionKey {
  host: string;
  folder: string;
}

/** What the user can switch to or act on. */
export interface Choices {
  session: SessionKey;
  hosts: { id: string; label: string; inUse: boolean }[];
  /** The other hosts in use on which the set-up is over its budget. */
  othersOver: (Pick<Report, 'host' | 'hostLabel' | 'budget' | 'estimated'> & { added: number })[];
  hasTranscripts: boolean;
  models: string[];
  /** Empty unless the host starts in one folder of several. */
  folders: { path: string; name: string }[];
  topFolderName: string;
  /** Whether folders below the workspace's have config of their own. */
  hasStartFolders: boolean;
  skills: SkillChoice[];
  /** Whether a pointer for all the project's, or all the user's, skills would save anything. */
  canConvertSkills: boolean;
  canShapeResults: boolean;
  switchables: Switchable[];
  canSwitchTools: boolean;
  hasScopedRules: boolean;
  changes: ChangeList;
  menu: FixMenu;
  canUndo: boolean;
  /** Whether the host switches servers off in a UI that nobody else can read. */
  hasEditorSwitches: boolean;
}

export interface SkillChoice {
  name: string;
  description: string;
  /** A real, absolute path. */
  file: string;
  scope: Scope;
  state: 'convertible' | 'hidden';
}

/** A plugin, a subagent or a part of the host that can be switched off. */
export interface Switchable {
  kind: 'plugin' | 'subagent' | 'built-in';
  name: string;
  /** The names of the host's own parts that go with it. */
  parts?: string[];
  tokens: number;
  /** What it is for, or what is lost with it. */
  detail?: string;
  use?: UseRow;
}

export interface ActionsAt {
  offers: Offer[];
  /** In an always-on rule: the request that scopes it, once the user has given the paths. */
  scopeRule?: Extract<FixRequest, { id: 'scope-rule' }>;
  isHostSettings: boolean;
}

/** A skill that fits a task. */
export interface SkillMatch {
  name: string;
  description: string;
  file: string;
  /** Of a word match. It compares the matches of one task, and means nothing alone. */
  score: number;
}

export type QuickFix = Offer & { isPreferred: boolean };

/** What the editor shows inside one file. Paths here are absolute. */
export interface FileAnnotations {
  file: string;
  servers: (ReportServer & {
    span: Span;
    endLine: number;
    session: SessionKey;
    hostLabel: string;
    estimated: boolean;
  })[];
  /** For an always-loaded instruction file. `key` names a section in a request. */
  sections: { key: string; line: number; tokens: number; estimated: boolean; session: SessionKey }[];
  findings: (Omit<ReportFinding, 'file' | 'line' | 'fixes'> & {
    /** What to ask for its quick fixes by. Absent for a finding that has none. */
    offersKey?: string;
    span: Span;
    related: { file: string; span: Span }[];
    session: SessionKey;
    estimated: boolean;
  })[];
}

export interface FileCost {
  session: SessionKey;
  hostLabel: string;
  estimated: boolean;
  resident: number;
  onDemand: number;
  /** Since the last save. */
  change: { resident: number; onDemand: number };
  /** True for a skill that no host in use reads where it is. */
  isOnceInstalled?: boolean;
  why: string;
}

export interface Preview {
  /** Names this exact set of edits, for `apply`. */
  token: string;
  request: FixRequest;
  title: string;
  risk: Risk;
  fit?: Outcome['fit'];
  extra?: ReturnType<NonNullable<Outcome['extra']>>;
  notes: Note[];
  estimated: boolean;
  /** The selected host first. */
  effects: [Effect & { hostLabel: string }, ...(Effect & { hostLabel: string })[]];
  /** With secrets hidden. */
  files: { file: string; change: 'created' | 'changed' | 'deleted'; diff: string }[];
  /** The files that record the change, which are written too. */
  receipts: string[];
}

/** A server that could be measured, as the user is asked about it. */
export interface LaunchRequest {
  /** Changes whenever anything about the launch does. */
  fingerprint: string;
  names: string[];
  file: string;
  /** The command or address, with secrets hidden. */
  description: string;
  isRemote: boolean;
  isMeasured: boolean;
  inputs: Input[];
}

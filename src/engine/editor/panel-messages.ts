import type { ChangeList } from '../changes/change-report';
import type {
  Comparison,
  ConversationDetail,
  ConversationList,
  Pair,
  TaskSeed,
  Use,
} from '../conversations/conversation-report';
import type {
  Choices,
  FixRequest,
  FolderCost,
  HostComparison,
  HostKeeping,
  Ignoring,
  Offer,
  Preview,
  Report,
  Switchable,
} from '../report/report';
import type { PackageCosts } from '../subject/subject-report';
import type { Verification } from '../verify/verification';

/** All that the panel draws. */
export interface PanelState {
  report?: Report;
  /** With no report and neither of these, it is still loading. */
  hasNoFolder?: boolean;
  failure?: string;
  /** Absent in a saved HTML file, where nothing can be clicked through. */
  editor?: {
    choices: Choices;
    isTrusted: boolean;
    measuring: Measuring;
    /** Present when the host is the editor itself: the servers that the user marked as off there. */
    markedOff?: string[];
    offeredHost?: HostKeeping['instead'];
  };
  /** What a saved report is of, and when it was made, in milliseconds since 1970. */
  saved?: { name: string; at: number };
  preview?: Preview;
  /** True while a preview is being worked out. */
  isPlanning?: boolean;
  /** The tab that a command has asked for. `count` tells one such wish from the next. */
  wantedTab?: { id: string; count: number };
  verification?: Verification;
  answers?: Answers;
}

/** Which of the figures on screen are being computed anew: all of them, or those that the shown tab has asked for. */
export interface BusyMessage {
  busy: 'report' | 'answers' | 'nothing';
}

export interface Measuring {
  /** The servers that have not answered yet. */
  names: string[];
  done: number;
}

/** The tab that is shown, and what the user has picked in the tabs. */
export interface Question {
  tab: string;
  conversation: string;
  pairs: Pair[];
  fixes: FixRequest[];
  /** As `server/tool`. */
  toolsOff: string[];
  /** The servers whose fixes are to be shown. */
  servers?: string[];
}

export interface Answers {
  hosts?: HostComparison;
  package?: PackageCosts;
  folders?: FolderCost[];
  conversations?: ConversationList;
  conversation?: ConversationDetail;
  pairs?: Comparison;
  /** Those that the comparison leaves out. */
  unusablePairs?: (Pair & { reason: string })[];
  use?: Use;
  /** The resident total with the unticked tools off, or why the host cannot do that. */
  trimmed?: { before: number; after: number } | string;
  /** By server, the fixes that would not refuse. */
  serverFixes?: Record<string, FixRequest['id'][]>;
  /** Offers to switch off what conversations have never used. */
  unused?: Offer[];
  changes?: ChangeList;
  seed?: TaskSeed;
  resident?: { before: number; after: number };
}

/** What the user did in the panel. */
export type PanelAction =
  | { type: 'ask'; question: Question }
  | { type: 'open'; file: string; line: number }
  | { type: 'choose'; host?: string; model?: string; folder?: string }
  | { type: 'answer-host-offer'; isAccepted: boolean }
  | { type: 'start-in'; folder: string; host: string }
  | { type: 'measure'; names?: string[] }
  | { type: 'signIn' | 'importTools'; name: string }
  | { type: 'cancel-measuring' | 'retry' }
  | { type: 'mark-off'; name: string; isOff: boolean }
  | { type: 'preview'; request: FixRequest }
  | { type: 'apply' }
  | { type: 'switch-off'; kind: Switchable['kind']; name?: string }
  | { type: 'ignore'; ignoring: Ignoring }
  | { type: 'show-rule'; rule: string }
  | { type: 'close-preview' | 'close-verification' }
  | { type: 'command'; command: PanelCommand };

export type PanelCommand =
  | 'convertSkills'
  | 'shapeResults'
  | 'chooseFix'
  | 'undo'
  | 'trust'
  | 'budget'
  | 'openFolder'
  | 'inspectRequest'
  | 'showLog'
  | 'verify';

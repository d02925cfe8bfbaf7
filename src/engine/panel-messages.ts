import type { Choices, FixRequest, HostComparison, Preview, Report } from './report';

/** All that the panel draws. */
export interface PanelState {
  report?: Report;
  /** Shown in place of a report. */
  message?: string;
  /** Absent in a saved HTML file, where nothing can be clicked through. */
  editor?: {
    choices: Choices;
    isTrusted: boolean;
    /** The servers being measured. */
    measuring: string[];
    /** Present when the host is the editor itself: the servers that the user marked as off there. */
    markedOff?: string[];
  };
  preview?: Preview;
  /** Computed only while its tab is shown. */
  comparison?: HostComparison;
}

/** What the user did in the panel. */
export type PanelAction =
  | { type: 'show'; tab: string }
  | { type: 'open'; file: string; line: number }
  | { type: 'choose'; host?: string; model?: string; folder?: string }
  | { type: 'measure'; names?: string[] }
  | { type: 'cancel-measuring' }
  | { type: 'mark-off'; name: string; isOff: boolean }
  | { type: 'preview'; request: FixRequest }
  | { type: 'apply' }
  | { type: 'close-preview' }
  | { type: 'command'; command: 'convertSkills' | 'restoreSkills' | 'undo' | 'trust' | 'budget' };

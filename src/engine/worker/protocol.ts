// What the editor's thread and the engine's thread agree on. Both load this file, so it takes only types from the core.
import type { Engine } from '../engine';
import type { Settings } from '../settings';

/**
 * - `urgent`: a keystroke waits for it, so it overtakes every restartable request.
 * - `restartable`: it is given up at its next checkpoint for an urgent request, and started again at a pause in the
 *   typing. It must be safe to run twice, and to stop at any scan or count, before or after an `await`.
 * - `uninterrupted`: it is never given up or put off, because it changes something or takes no time.
 */
export type Handling = 'urgent' | 'restartable' | 'uninterrupted';

/** Every request that the worker answers. The compiler asks for a line here for each function of the engine. */
export const REQUESTS: Readonly<Record<keyof Engine, Handling>> = {
  setBuffer: 'urgent',
  fileCost: 'urgent',

  actionsAt: 'restartable',
  annotations: 'restartable',
  answer: 'restartable',
  assess: 'restartable',
  changes: 'restartable',
  check: 'restartable',
  choices: 'restartable',
  compareConversations: 'restartable',
  compareHosts: 'restartable',
  conversation: 'restartable',
  conversations: 'restartable',
  editorAgent: 'restartable',
  folderCosts: 'restartable',
  launches: 'restartable',
  offers: 'restartable',
  packageCosts: 'restartable',
  quickFixes: 'restartable',
  reaches: 'restartable',
  readNewest: 'restartable',
  // It writes, but each index in one step, and a second run finds that index fresh.
  refreshIndexes: 'restartable',
  replay: 'restartable',
  report: 'restartable',
  residentWith: 'restartable',
  resolve: 'restartable',
  resolveEach: 'restartable',
  serverCosts: 'restartable',
  serverFixes: 'restartable',
  sessions: 'restartable',
  startFolderOf: 'restartable',
  suggestions: 'restartable',
  summary: 'restartable',
  taskSeed: 'restartable',
  unsavedChange: 'restartable',
  unusedOffers: 'restartable',
  use: 'restartable',

  apply: 'uninterrupted',
  buffersInTheWay: 'uninterrupted',
  buffersInTheWayOfUndo: 'uninterrupted',
  cancelMeasuring: 'uninterrupted',
  cancelVerifying: 'uninterrupted',
  configure: 'uninterrupted',
  keepHost: 'uninterrupted',
  importTools: 'uninterrupted',
  inspect: 'uninterrupted',
  isRead: 'uninterrupted',
  locate: 'uninterrupted',
  measure: 'uninterrupted',
  menu: 'uninterrupted',
  // An earlier preview that started again would take the place of a later one.
  preview: 'uninterrupted',
  recoveries: 'uninterrupted',
  refresh: 'uninterrupted',
  setEditorTools: 'uninterrupted',
  snapshot: 'uninterrupted',
  undo: 'uninterrupted',
  verify: 'uninterrupted',
  verifyReceived: 'uninterrupted',
  verifyPlan: 'uninterrupted',
};

export const REQUEST_NAMES = Object.keys(REQUESTS) as (keyof Engine)[];

/** The engine as another thread sees it. */
export type RemoteEngine = {
  [Name in keyof Engine]: (...args: Parameters<Engine[Name]>) => Promise<Awaited<ReturnType<Engine[Name]>>>;
};

export interface WorkerData {
  settings: Settings;
  /**
   * One number: how many urgent requests are sent and not yet started.
   * A busy thread gets no messages, but can read shared memory.
   */
  urgentWaiting: Int32Array;
}

/** An error loses its class between threads but keeps its cause, so this cause marks a `Refusal`. */
export const REFUSAL = 'refusal';

import type { Overrides } from '../budget/session';
import type { EditorState } from '../hosts/place';
import { type Policy, PRESET_BUDGETS } from '../rules/policy';
import type { Catalog } from '../servers/catalog';
import type { Environment } from '../servers/launch';

export const DEFAULT_BUDGET = PRESET_BUDGETS.default;
export const DEFAULT_TIMEOUT_SECONDS = 60;

/** The machine that the engine runs on. */
export interface Machine {
  home: string;
  env: Environment;
  platform: NodeJS.Platform;
  /** Where catalogs are cached and undo records are kept, outside any workspace. */
  cacheFolder: string;
  stateFolder: string;
  /** Where the bundles are. */
  assetFolder: string;
}

/** Only what the user has really set, since each of these beats the project file. */
export interface Settings extends Overrides {
  roots: [string, ...string[]];
  /** What to count in place of the workspace. */
  subject?: Subject;
  /** The folder that a single-folder host starts in: one of `roots`, or below one. The first by default. */
  folder?: string;
  /** Detected by default. */
  host?: string;
  /** Without `host`, the one that an editor has shown so far. It stays when the files change. */
  keptHost?: string;
  /** The host that the running editor is. It wins a tie in detection, and the editor's tools belong to its servers. */
  editorHost?: string;
  editor?: EditorState;
  budget?: number;
  maxGrowth?: number;
  maxOnDemand?: number;
  preset?: Policy['preset'];
  rules?: Policy['rules'];
  barePointer?: boolean;
  gateway?: { index?: boolean; installedCli?: boolean };
  timeoutSeconds?: number;
  /** The messages in the editor's language. Read once, when the engine's thread starts. */
  translationsFile?: string;
}

/** The package in the first folder, or one plugin of it, or one server. */
export type Subject = { kind: 'package'; plugin?: string } | ServerSubject;

export interface ServerSubject {
  kind: 'server';
  /** Letters, digits, dashes and underscores. */
  name: string;
  catalog: Catalog;
  /** What reports show in place of a config file. */
  label: string;
}

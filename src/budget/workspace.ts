import { type Files, isInside } from '../files/files';
import type { Detection } from '../hosts/detect';
import type { Replay } from './replay';
import type { Scan } from './scan';
import type { Session } from './session';
import type { Use } from './use';

/** A workspace as fixes and rules see it. */
export interface Workspace {
  files: Files;
  /** The session that the user is looking at. */
  selected: Session;
  /** The sessions that the workspace is used with, `selected` among them. */
  inUse: readonly Session[];
  /** Every host in every folder. Files are shared, so a fix must harm none of them. */
  sessions: readonly Session[];
  detection: Pick<Detection, 'evident' | 'instead'>;
  /** The user's defaults for the options of fixes, by an option's name. */
  fixDefaults: Record<string, unknown>;
  ruleIds: readonly string[];
  /** The budget of a session over `files`, or over a draft as it is now. */
  scan(session: Session, draft?: Files): Scan;
  /** Whether some host reads the file in every project of this user, whether or not it is also this project's. */
  isUserWide(file: string): boolean;
  /** The same sessions over an earlier commit's files, whose own snapshot of the catalogs comes first. */
  asOf(commit: Files): Workspace;
  /** The same sessions over other files, or over a draft as it is now. */
  over(files: Files): Workspace;
  /** What the selected host's recent conversations have used, if they have been read. */
  use: () => Use | undefined;
  /** What shaping would have done to the selected host's recent results, if they have been replayed. */
  replay: () => Replay | undefined;
  /** The texts that a file has had, from the undo data and then from Git. `mark` is the time in a change's receipt. */
  earlierTexts: (file: string, mark: string) => Iterable<string>;
  /** The text of a bundled file that fixes copy into a workspace. */
  asset: (name: string) => string;
}

/** Whether the file is this project's alone. One that is also the user's, as in the home folder, is not. */
export function isInWorkspace(workspace: Workspace, file: string): boolean {
  return isUnderRoots(workspace, file) && !workspace.isUserWide(file);
}

export function isUnderRoots({ files, sessions }: Workspace, file: string): boolean {
  const real = files.realPath(file);
  return sessions.some(({ place }) =>
    [...place.roots, place.editor?.workspaceFile ?? []].flat().some((root) => isInside(files.realPath(root), real)),
  );
}

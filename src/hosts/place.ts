import path from 'node:path';
import { isInside, portablePath } from '../files/files';
import type { Environment } from '../servers/launch';

/** Where a session runs. */
export interface Place {
  /** The workspace folders. The first is where the session starts. */
  roots: readonly [string, ...string[]];
  home: string;
  env: Environment;
  platform: NodeJS.Platform;
  editor?: EditorState;
  /** Set where a package or a server is installed on a made-up machine, to show its author what it costs. */
  stage?: Stage;
}

export interface Stage {
  /** A path on the stage, as the author knows it. */
  nameOf: (file: string) => string;
  /** The text with a path on the stage replaced by the real one. */
  onDisk: (text: string) => string;
}

/** What only the running editor can tell. */
export interface EditorState {
  version?: string;
  /** The default profile's folder, with `mcp.json`, `settings.json` and the other profiles. */
  userFolder?: string;
  /** The name or folder of the profile in use, where the user has had to say it. */
  profile?: string;
  workspaceFile?: string;
  /** The workspace's folders, with the names that the Explorer gives them. */
  folders?: readonly { path: string; name: string }[];
  /** Servers that the user says are switched off in the editor's own UI, which no API reads. */
  serversOff: readonly string[];
}

/** The folder that a session starts in, as the Explorer names it. */
export function folderName({ roots: [start], editor }: Place): string {
  const around = editor?.folders?.filter((folder) => isInside(folder.path, start)) ?? [];
  const [nearest] = around.toSorted((a, b) => b.path.length - a.path.length);
  if (!nearest) return path.basename(start);
  return [nearest.name, portablePath(nearest.path, start)].filter(Boolean).join('/');
}

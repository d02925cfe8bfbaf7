import path from 'node:path';
import type { Files } from './files';

export const MAX_FOLDERS_WALKED = 20_000;

export interface WalkOptions {
  wanted(name: string): boolean;
  /** How many levels of subfolders to enter. */
  depth?: number;
  enter?(folder: string): boolean;
}

/** The wanted files under a folder, nearest first. `complete` is false if the walk stopped at `MAX_FOLDERS_WALKED`. */
export function walk(files: Files, root: string, options: WalkOptions): { found: string[]; complete: boolean } {
  const { depth = Infinity } = options;
  const found: string[] = [];
  const queue = [{ folder: root, level: 0 }];
  const visited = new Set<string>();
  for (const { folder, level } of queue) {
    const real = files.realPath(folder);
    // Symlinks can lead back to a folder already seen.
    if (visited.has(real)) continue;
    if (visited.add(real).size > MAX_FOLDERS_WALKED) return { found, complete: false };
    for (const { name, isFolder } of files.list(folder)) {
      if (!isFolder) {
        if (options.wanted(name)) found.push(path.join(folder, name));
      } else if (level < depth && name !== 'node_modules' && name !== '.git') {
        const child = path.join(folder, name);
        if (options.enter?.(child) ?? true) queue.push({ folder: child, level: level + 1 });
      }
    }
  }
  return { found, complete: true };
}

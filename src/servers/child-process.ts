// What Windows needs when a program is started or ended.
import { spawnSync } from 'node:child_process';
import path from 'node:path';

type Variables = Readonly<Record<string, string | null | undefined>>;

/**
 * A change without a value removes the variable.
 * Windows knows a variable by any case of its name, so there a change replaces every spelling.
 */
export function environmentWith(env: Variables, changes: Variables, platform: NodeJS.Platform): NodeJS.ProcessEnv {
  const keyOf = (name: string): string => (platform === 'win32' ? name.toUpperCase() : name);
  const variables = new Map([...Object.entries(env), ...Object.entries(changes)].map((pair) => [keyOf(pair[0]), pair]));
  return Object.fromEntries(
    [...variables.values()].filter((pair): pair is [string, string] => typeof pair[1] === 'string'),
  );
}

/** Windows finds a process's children only while it lives. */
export function endWindowsTree(pid: number): void {
  // Windows looks for a program in the current folder first, which may be someone else's repository.
  spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { cwd: path.dirname(process.execPath), windowsHide: true });
}

// The command that starts one of our hooks. It reads the same in a POSIX shell and in PowerShell.
import path from 'node:path';
import { shellWord } from '../../formats/shell';
import { upwardLauncher } from '../../servers/gateway-launch';
import type { OwnHook } from '../hook-board';

export const TIMEOUT_SECONDS = 10;

/** Some hosts take an exit code such as that of a missing `node` as an order to block. */
const NEVER_FAIL = '; exit 0';

/** For a host that runs a project's hooks in its top folder. */
export function commandFromTop({ audience, top, script }: OwnHook): string {
  if (audience !== 'your-projects') return `node ${script}${NEVER_FAIL}`;
  const file = path.join(top, script).replaceAll(path.sep, '/');
  // Codex may use cmd.exe, where a semicolon ends no word. After a space it is only one more argument.
  if (process.platform === 'win32') return `node ${shellWord(file, 'win32')} ${NEVER_FAIL}`;
  return `node '${file.replaceAll("'", `'"'"'`)}'${NEVER_FAIL}`;
}

/** For one that may start below it. `start` is JavaScript for the folder where the session started. */
export function commandFromBelow(hook: OwnHook, start?: string): string {
  if (hook.audience === 'your-projects') return commandFromTop(hook);
  return `node -e "${upwardLauncher(hook.script, start)}"${NEVER_FAIL}`;
}

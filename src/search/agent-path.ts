import path from 'node:path';

/** From `folder` if the file is in it. An agent may hand it to Git Bash, which would drop backslashes. */
export function agentPath(folder: string, file: string): string {
  const relative = path.relative(folder, file);
  return (relative.startsWith('..') ? file : relative).replaceAll(path.sep, '/');
}

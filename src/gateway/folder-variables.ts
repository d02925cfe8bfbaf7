import type { Environment } from '../servers/launch';

/** With no host to fill them in, the `tools` command gives a definitions file these two beside the environment. */
export function withFolders(env: Environment, workspaceFolder: string, userHome: string): Environment {
  return { ...env, workspaceFolder, userHome };
}

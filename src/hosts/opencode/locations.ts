import path from 'node:path';
import { exists, type Files } from '../../files/files';
import { uniqueBy } from '../../formats/values';
import type { Place } from '../host';
import type { Scope } from '../setup';

export const LABEL = 'opencode';
export const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'];

export interface ConfigFolder {
  folder: string;
  scope: Scope;
}

export function isSet({ env }: Place, ...flags: string[]): boolean {
  return flags.some((flag) => /^(1|true)$/i.test(env[`OPENCODE_${flag}`] ?? ''));
}

export function userFolder({ env, home }: Place): string {
  return path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'opencode');
}

/** The weakest first. */
export function userConfigFiles(place: Place): string[] {
  return ['config.json', ...CONFIG_NAMES].map((name) => path.join(userFolder(place), name));
}

/** The workspace folder's own config files, the weakest first. */
export function projectConfigFiles({ roots: [root] }: Place): string[] {
  return [root, path.join(root, '.opencode')].flatMap((folder) => CONFIG_NAMES.map((name) => path.join(folder, name)));
}

/** The folder where the session starts and those above it, to the top of the repository. */
export function foldersUp(files: Files, folder: string): string[] {
  const isTop = path.dirname(folder) === folder || exists(files, path.join(folder, '.git'));
  return isTop ? [folder] : [folder, ...foldersUp(files, path.dirname(folder))];
}

export function projectFolders(files: Files, place: Place): string[] {
  return isSet(place, 'DISABLE_PROJECT_CONFIG') ? [] : foldersUp(files, place.roots[0]);
}

/** The folders that hold agents and skills, the weakest first. */
export function configFolders(files: Files, place: Place): ConfigFolder[] {
  const custom = place.env.OPENCODE_CONFIG_DIR;
  const folders: ConfigFolder[] = [
    { folder: userFolder(place), scope: 'user' },
    ...[...projectFolders(files, place), place.home].map((parent): ConfigFolder => ({ folder: path.join(parent, '.opencode'), scope: parent === place.home ? 'user' : 'project' })),
    ...(custom ? [{ folder: path.resolve(place.roots[0], custom), scope: 'user' } as const] : []),
  ];
  return uniqueBy(folders, ({ folder }) => folder);
}

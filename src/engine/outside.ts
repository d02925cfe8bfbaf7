import fs from 'node:fs';
import { statOf } from '../files/disk';
import { type Files, isInside, upwardsFrom } from '../files/files';
import { rememberByText } from '../formats/remember';
import { UNWATCHED } from './unwatched';

/** Whether a path is one that the editor does not watch. The poll asks this of every path that was ever read, so answers are kept until a link may have moved. */
export function outsideTest(files: Files, roots: readonly string[]): (file: string) => boolean {
  const watched = roots.flatMap((root) => [root, files.realPath(root)]);
  // Folders above the workspace, such as home, change all the time for other reasons. The paths that are looked for in them are still polled.
  const above = new Set(watched.flatMap(upwardsFrom));
  const isUnwatched = (spelling: string): boolean => UNWATCHED.test(spelling) || !watched.some((root) => isInside(root, spelling));
  // A real path is a link only when the link is broken, and its target may appear anywhere.
  const isBrokenLink = (real: string): boolean => statOf(real, fs.lstatSync)?.isSymbolicLink() === true;
  return rememberByText((file) => !above.has(file) && ([file, files.realPath(file)].some(isUnwatched) || isBrokenLink(files.realPath(file))));
}

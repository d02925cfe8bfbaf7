import { type Files, isInside, upwardsFrom } from '../files/files';
import { rememberByText } from '../formats/remember';

/** Whether a path is one that the editor does not watch. The poll asks this of every path that was ever read, so answers are kept until a link may have moved. */
export function outsideTest(files: Files, roots: readonly string[]): (file: string) => boolean {
  const watched = roots.flatMap((root) => [root, files.realPath(root)]);
  // Folders above the workspace, such as home, change all the time for other reasons. The paths that are looked for in them are still polled.
  const above = new Set(watched.flatMap(upwardsFrom));
  return rememberByText((file) => !above.has(file) && [file, files.realPath(file)].some((spelling) => !watched.some((root) => isInside(root, spelling))));
}

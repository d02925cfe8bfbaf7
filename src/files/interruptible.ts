import { departureOf, type Files } from './files';

const PATHS_BETWEEN_CHECKPOINTS = 200;

/**
 * The same files, calling `checkpoint` now and then.
 * Most long work over a workspace resolves paths, and so needs no checkpoint of its own.
 */
export function interruptible(files: Files, checkpoint: () => void): Files {
  let paths = 0;
  return {
    read: (file) => files.read(file),
    isUtf8: (file) => files.isUtf8(file),
    list: (folder) => files.list(folder),
    realPath(file) {
      if (++paths % PATHS_BETWEEN_CHECKPOINTS === 0) checkpoint();
      return files.realPath(file);
    },
    departure: () => departureOf(files),
  };
}

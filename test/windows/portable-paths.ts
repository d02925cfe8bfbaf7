// A checkout on Windows, and the checks that what we write or report there holds on any other system.
import { expect } from 'vitest';
import { makeChangeable } from '../support/changed-workspace';
import { WindowsBox } from './windows-box';

/** A drive, or a backslash between two names. In JSON that backslash is doubled, and a single one is an escape. */
const WINDOWS_PATH = /\b[a-z]:[\\/]|[\w.]\\[\w.]/i;
const WINDOWS_PATH_IN_JSON = /\b[a-z]:[\\/]|[\w.]\\\\[\w.]/i;

/** With the line ends that Git for Windows checks out. */
export function checkedOut(host) {
  const box = new WindowsBox();
  makeChangeable(box, host, box.seen);
  for (const [file] of textsIn(box.snapshot())) box.write({ [file]: box.read(file).replaceAll('\n', '\r\n') });
  return box;
}

export function textsIn(snapshot) {
  return Object.entries(snapshot).filter(([, text]) => typeof text === 'string');
}

/** Our bundles hold backslashes of their own. Only a hook's first line is written for the workspace. */
export function windowsPathsIn(after, before) {
  return textsIn(after)
    .filter(([file, text]) => text !== before[file])
    .flatMap(([file, text]) => {
      const lines = file.endsWith('.cjs') ? text.split('\n', 1) : text.split('\n');
      const pattern = /\.(jsonc?|cjs)$/.test(file) ? WINDOWS_PATH_IN_JSON : WINDOWS_PATH;
      return lines.filter((line) => pattern.test(line)).map((line) => `${file}: ${line}`);
    });
}

/** The values of every `file`, `files` and `receipts`, however deep. */
function filesNamedIn(value, key) {
  if (typeof value === 'string') return ['file', 'files', 'receipts'].includes(key) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => filesNamedIn(item, key));
  return Object.entries(value ?? {}).flatMap(([name, inner]) => filesNamedIn(inner, name));
}

export function expectPortableFiles(json) {
  const files = filesNamedIn(json);
  expect(files).not.toEqual([]);
  expect(files.filter((file) => /\\|^[a-z]:|^\//i.test(file))).toEqual([]);
}

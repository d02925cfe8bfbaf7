import fs from 'node:fs';
import { statOf } from '../../files/disk';
import { asFields, type Fields } from '../../formats/values';

const HEAD_BYTES = 256 * 1024;
const known = new Map<string, Fields>();

/** The first record of a JSON Lines file, which says whose conversation it is. It never changes, so it is read once. */
export function firstRecordOf(file: string): Fields | undefined {
  if (known.has(file) || !statOf(file)?.isFile()) return known.get(file);
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(file, 'r');
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    const [line = ''] = head.toString('utf8', 0, fs.readSync(descriptor, head)).trimStart().split('\n', 1);
    known.set(file, asFields(JSON.parse(line)));
  } catch {
    // Unreadable or still being written: it is tried again next time.
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
  return known.get(file);
}

// The whole results. They are inside the project, since that is where every host lets the agent read without asking.
import fs from 'node:fs';
import path from 'node:path';
import { prune } from '../../files/prune';
import { boundary } from '../../gateway/results/reading';
import { SECRET_NAME } from '../../servers/secret-name';
import { OWN_FOLDER, RESULTS_FOLDER } from '../marks';
import { withoutColours } from './lines';

/**
 * opencode searches a file by searching its folder, and skips the files that Git ignores.
 * So each result has a folder of its own, and only the folders are ignored. Their names have the format's version.
 */
const RESULT_FILE = 'result.txt';
const IGNORED = '/.gitignore\n/*/\n';
const BOUNDS = { names: /^v1_\w+$/, inner: RESULT_FILE, mostFiles: 200, mostBytes: 128_000_000, days: 7 };
const SHORTEST_SECRET = 8;
/** These only look like the names of secrets. */
const PLAIN_NAME = /AUTHOR|CONNECTION$|KEYBOARD|KEYMAP/i;
/** Writing a slice at a time saves a copy of the whole. */
const SLICE_CHARACTERS = 30_000;

/** Gives the file's path. Throws if the result cannot be kept, or cannot be kept out of Git. */
export function keep(project: string, text: string, env: NodeJS.ProcessEnv): string {
  const folder = path.join(project, RESULTS_FOLDER);
  makeFolder(path.join(project, OWN_FOLDER));
  makeFolder(folder, 0o700);
  ignoreAll(path.join(folder, '.gitignore'));
  const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 5);
  const file = path.join(folder, `v1_${id}`, RESULT_FILE);
  fs.mkdirSync(path.dirname(file));
  const secrets = secretsIn(env);
  const handle = fs.openSync(file, 'wx', 0o600);
  try {
    for (const slice of slicesOf(text))
      fs.writeFileSync(
        handle,
        secrets.reduce((rest, secret) => rest.replaceAll(secret, '•••'), withoutColours(slice)),
      );
  } finally {
    fs.closeSync(handle);
    prune(folder, BOUNDS);
  }
  // A result that is larger than the whole store has gone again.
  fs.accessSync(file);
  // The agent may hand it to Git Bash, which would drop backslashes.
  return file.replaceAll(path.sep, '/');
}

/** A link comes with a repository, and could lead anywhere. */
function makeFolder(folder: string, mode?: number): void {
  fs.mkdirSync(folder, { recursive: true, mode });
  if (!fs.lstatSync(folder).isDirectory()) throw new Error(`${folder} is a link.`);
}

function ignoreAll(file: string): void {
  const isInPlace =
    fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() && fs.readFileSync(file, 'utf8') === IGNORED;
  if (isInPlace) return;
  fs.rmSync(file, { force: true });
  fs.writeFileSync(file, IGNORED);
}

/** A value over several lines is masked line by line, so that the lines keep their numbers. */
function secretsIn(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env)
    .flatMap(([name, value = '']) => {
      const password = /:\/\/[^\s/:@]*:([^\s@]+)@/.exec(value)?.[1];
      if (password) return password;
      return SECRET_NAME.test(name) && !PLAIN_NAME.test(name) && !path.isAbsolute(value) ? value.split('\n') : [];
    })
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}

/** They end at the ends of lines where they can, so that no secret or colour code is cut in two. */
function* slicesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    const limit = start + SLICE_CHARACTERS;
    const lineEnd = text.slice(limit, limit + SLICE_CHARACTERS).indexOf('\n');
    const end = lineEnd < 0 ? boundary(text, limit) : limit + lineEnd + 1;
    yield text.slice(start, end);
    start = end;
  }
}

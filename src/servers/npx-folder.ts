// npx installs a package straight into the folder that it runs it from.
// Stopped part-way, it takes what is there for a whole install, and the server then fails for the agent too.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import spawn from 'cross-spawn';
import { environmentWith } from './child-process';
import type { Environment, LocalLaunch } from './launch';
import { unwrap } from './unwrap';

/** Newer versions of npm hold this while they install, and touch it every second. */
const LOCK = 'concurrency.lock';
const LOCK_WATCH_MS = 1500;
const NPM_TIMEOUT_MS = 10_000;
/** During an update, npm sets the old version of a package aside under such a name. */
const SET_ASIDE = /^\..+-[A-Za-z\d]{8}$/;
const FOLDER_IN_OUTPUT = /(?:[A-Za-z]:\\|\/(?!\/))[^'"\n:]{0,300}?[\\/]_npx[\\/][\da-f]{16}/;

/** For a launch that we ended before it answered. Removes an install that this cut short, and says so. */
export async function removeCutInstall(
  launch: LocalLaunch,
  env: Environment,
  startedAt: number,
): Promise<string | undefined> {
  const folder = await npxFolderOf(launch, env);
  if (!folder || !isUnfinished(folder, startedAt) || (await isBeingInstalled(folder))) return undefined;
  try {
    await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    return remedyFor(folder);
  }
  return t`npx was still installing it, so the unfinished install was removed. Run its command once in a terminal, then try again.`;
}

/** For a launch that failed by itself. We did not make what it found, so the folder is only named. */
export async function adviceOnBrokenInstall(
  launch: LocalLaunch,
  env: Environment,
  output: string,
): Promise<string | undefined> {
  // When a script runs npx, the launch does not show it, but the errors name the folder.
  const folder = FOLDER_IN_OUTPUT.exec(output)?.[0] ?? (await npxFolderOf(launch, env));
  if (!folder || entriesOf(path.join(folder, 'node_modules')).length === 0) return undefined;
  const lacksFiles = /MODULE_NOT_FOUND|ENOTEMPTY/.test(output);
  return lacksFiles || isUnfinished(folder, Infinity) ? remedyFor(folder) : undefined;
}

function remedyFor(folder: string): string {
  return t`Its install in ${folder} looks incomplete. Delete that folder, and npx downloads it again.`;
}

/**
 * npm names the folder after the packages as they were written.
 * Only npm knows all the places where its cache can be set.
 */
async function npxFolderOf(launch: LocalLaunch, inherited: Environment): Promise<string | undefined> {
  const { npx } = unwrap(launch);
  if (!npx) return undefined;
  const npm = spawn(npx.command.replace(/npx(?=(\.\w+)?$)/i, 'npm'), ['config', 'get', 'cache', ...npx.cacheOptions], {
    cwd: launch.cwd,
    env: environmentWith(inherited, { ...npx.env, npm_config_update_notifier: 'false' }, process.platform),
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: NPM_TIMEOUT_MS,
    windowsHide: true,
  });
  // Without npm there is no answer, and so no folder.
  npm.on('error', () => undefined);
  const cache = (await readAll(npm.stdout!)).trim();
  const packages = npx.packages.toSorted((a, b) => a.localeCompare(b, 'en')).join('\n');
  const name = createHash('sha512').update(packages).digest('hex').slice(0, 16);
  return path.isAbsolute(cache) ? path.join(cache, '_npx', name) : undefined;
}

/** `package.json` is the last thing that a first install writes. An update counts only if it began after `since`. */
function isUnfinished(folder: string, since: number): boolean {
  if (!fs.existsSync(path.join(folder, 'package.json'))) return fs.existsSync(folder);
  return entriesOf(path.join(folder, 'node_modules'))
    .flatMap((inner) => (path.basename(inner).startsWith('@') ? entriesOf(inner) : [inner]))
    .some((inner) => SET_ASIDE.test(path.basename(inner)) && (changeTimeOf(inner) ?? 0) >= since);
}

/** The agent may be installing the same package, with our npx only waiting for it. */
async function isBeingInstalled(folder: string): Promise<boolean> {
  const lock = path.join(folder, LOCK);
  const before = changeTimeOf(lock);
  if (before === undefined) return false;
  await delay(LOCK_WATCH_MS);
  return changeTimeOf(lock) !== before;
}

function changeTimeOf(file: string): number | undefined {
  return fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs;
}

function entriesOf(folder: string): string[] {
  try {
    return fs.readdirSync(folder).map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}

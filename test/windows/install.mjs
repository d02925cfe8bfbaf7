// Gets Windows' Node and PowerShell from conda-forge, and makes one scratch Windows for all tests.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { dist, projectRoot } from '../support/sandbox.mjs';

const windowsNode = path.join(projectRoot, '.cache/windows-node');
/** The build for Linux, since the one for Windows runs no command under Wine 8. Both read a line the same way. */
export const powerShell = path.join(projectRoot, '.cache/powershell/powershell/pwsh');

/** With random addresses, one start in some hundreds finds Linux's heap where Windows keeps its shared data. */
export function wineCommand(...words) {
  return ['setarch', ['--addr-no-randomize', 'wine', ...words]];
}

export function wineEnvironment(scratch) {
  return {
    HOME: scratch,
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    WINEPREFIX: path.join(scratch, 'prefix'),
    WINEPATH: 'C:\\Program Files\\nodejs;C:\\npm',
    WINEDEBUG: '-all',
    // Otherwise Wine offers to download .NET and a browser, and a crash waits in its debugger.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winedbg.exe=',
  };
}

export async function setup({ provide }) {
  if (spawnSync('wine', ['--version']).status !== 0)
    throw new Error('Wine is missing. On Debian, run: apt-get install --no-install-recommends wine wine64');
  installUnlessPresent(path.join(windowsNode, 'node.exe'), windowsNode, '--platform', 'win-64', 'nodejs=20');
  installUnlessPresent(powerShell, path.resolve(powerShell, '../..'), 'powershell=7');

  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'context-budget-wine-')));
  const env = wineEnvironment(scratch);
  const run = (program, args) => execFileSync(program, args, { env, stdio: 'ignore' });
  const teardown = () => {
    // This ends the processes of this prefix alone.
    spawnSync('wineserver', ['--kill'], { env });
    spawnSync('wineserver', ['--wait'], { env });
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  };
  try {
    fs.mkdirSync(env.WINEPREFIX);
    // Wine would otherwise start its services anew for each command.
    run('wineserver', ['--persistent=60']);
    run(...wineCommand('wineboot', '--init'));
    run(...wineCommand('winecfg', '-v', 'win10'));
    await installPrograms(path.join(env.WINEPREFIX, 'drive_c'));
    installWordPrinter(scratch, path.join(env.WINEPREFIX, 'drive_c'));
  } catch (error) {
    teardown();
    throw error;
  }
  provide('wineFolder', scratch);
  return teardown;
}

function installUnlessPresent(program, prefix, ...request) {
  if (fs.existsSync(program)) return;
  const { status, error } = spawnSync(
    'micromamba',
    ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...request],
    { stdio: 'inherit' },
  );
  if (status !== 0) throw new Error(`micromamba could not install ${request.at(-1)}.`, { cause: error });
}

/** Node is where its installer puts it, and the CLI has the launchers that `npm install --global` writes. */
async function installPrograms(drive) {
  fs.cpSync(windowsNode, path.join(drive, 'Program Files/nodejs'), { recursive: true });
  const installed = path.join(drive, 'npm/node_modules/context-budget/dist');
  fs.cpSync(dist, installed, { recursive: true });
  fs.copyFileSync(path.join(projectRoot, 'package.json'), path.join(installed, '../package.json'));
  const writeLaunchers = createRequire(path.join(windowsNode, 'node_modules/npm/index.js'))('cmd-shim');
  await writeLaunchers(path.join(installed, 'cli.js'), path.join(drive, 'npm/context-budget'));
  // Wine's cmd.exe stops at the failing `goto` in npm's launcher. This one hands its arguments on in the same way.
  fs.writeFileSync(
    path.join(drive, 'npm/context-budget.cmd'),
    '@node "%~dp0node_modules\\context-budget\\dist\\cli.js" %*\r\n',
  );
  buildSync({
    absWorkingDir: projectRoot,
    entryPoints: { server: 'test/support/server.mjs', host: 'test/windows/host.mjs', start: 'test/windows/start.mjs' },
    outdir: path.join(drive, 'fixtures'),
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  });
}

/** The PATH of the shells that run on Linux. Its `node` only prints its arguments, which are then run under Wine. */
function installWordPrinter(scratch, drive) {
  const folder = path.join(scratch, 'bin');
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'node'), `#!/bin/sh\nprintf '%s\\0' "$@"\n`, { mode: 0o755 });
  fs.copyFileSync(path.join(drive, 'npm/context-budget.ps1'), path.join(folder, 'context-budget.ps1'));
}

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { inject } from 'vitest';
import { Sandbox } from '../support/sandbox.mjs';
import { powerShell, wineCommand, wineEnvironment } from './install.mjs';

const scratch = inject('wineFolder');
const wine = wineEnvironment(scratch);
const drive = path.join(wine.WINEPREFIX, 'drive_c');
const CLI = 'C:\\npm\\node_modules\\context-budget\\dist\\cli.js';

/** Windows PowerShell 5.1 hands arguments to a program in the way that later releases call `Legacy`. */
const LINUX_SHELLS = {
  PowerShell: (line) => [powerShell, ['-NoProfile', '-Command', line]],
  'Windows PowerShell': (line) => LINUX_SHELLS.PowerShell(`$PSNativeCommandArgumentPassing = 'Legacy'\n${line}`),
  bash: (line) => ['/bin/bash', ['-c', `context-budget() { node '${CLI}' "$@"; }\n${line}`]],
};

export const SHELLS = ['cmd.exe', ...Object.keys(LINUX_SHELLS)];

/** A workspace and a home on drive C:, with names that need quotes. Its programs run under Wine. */
export class WindowsBox extends Sandbox {
  #files = 0;

  constructor(files = {}) {
    super({}, fs.mkdtempSync(path.join(drive, 'case ')));
    this.root = renamed(this.root, 'my shop 店');
    this.home = renamed(this.home, "Pat O'Neil");
    this.seen = { root: this.windowsPath('.'), home: this.windowsPath('~/') };
    this.env = {
      USERPROFILE: this.seen.home,
      APPDATA: this.windowsPath('~/AppData/Roaming'),
      LOCALAPPDATA: this.windowsPath('~/AppData/Local'),
      PATH: `${wine.WINEPATH};${this.windowsPath('../my tools')};C:\\windows\\system32`,
    };
    this.write(files);
  }

  windowsPath(file) {
    return path.win32.join('C:\\', path.relative(drive, this.path(file)));
  }

  /** The entry of a real MCP server behind a `.cmd` file in a folder on the PATH. See server.mjs for the spec. */
  server(spec, ...args) {
    const name = `server-${this.#files++}`;
    this.write({
      [`../my tools/${name}.json`]: { log: this.windowsPath('../servers.log'), ...spec },
      [`../my tools/${name}.cmd`]: `@node C:\\fixtures\\server.mjs "%~dp0${name}.json" %*\r\n`,
    });
    return { command: `${name}.cmd`, args };
  }

  /** Wine's processes are Linux's too, and only there does an id stay with one process. */
  runningServers() {
    return fs
      .readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .filter((id) => commandLineOf(id).includes(`${path.basename(this.base)}\\my tools\\`));
  }

  async run(command, args, { cwd = '.', env, ...options } = {}) {
    const file = `../run-${this.#files++}.json`;
    this.write({ [file]: { command, args, cwd: this.windowsPath(cwd), env: { ...this.env, ...env }, ...options } });
    const starter = wineCommand('node.exe', 'C:\\fixtures\\start.mjs', this.windowsPath(file));
    const [code] = await once(spawn(...starter, { cwd: drive, env: wine, stdio: 'ignore' }), 'exit');
    if (code !== 0) throw new Error(`Wine exited with ${code}.`);
    return this.json(file);
  }

  cli(...args) {
    return this.run('node', [CLI, ...args]);
  }

  /** cmd.exe runs the line itself. Another shell reads it on Linux, and what it gives to `node` is run under Wine. */
  async paste(shell, line, options) {
    if (shell === 'cmd.exe') return this.run(line, [], { ...options, shell: true });
    const env = { HOME: this.base, PATH: path.join(scratch, 'bin'), LANG: 'C.UTF-8', POWERSHELL_TELEMETRY_OPTOUT: '1' };
    const reading = promisify(execFile)(...LINUX_SHELLS[shell](line), { cwd: this.base, env });
    reading.child.stdin.end();
    const { stdout, stderr } = await reading;
    if (stderr !== '') throw new Error(`${shell} could not read ${line}: ${stderr}`);
    // npm's launcher for PowerShell looks for the CLI beside itself.
    const words = stdout.split('\0').slice(0, -1);
    return this.run(
      'node',
      words.map((word) => (word.startsWith(env.PATH) ? CLI : word)),
      options,
    );
  }

  /** Starts an entry as a host does, and makes the calls. */
  async callThrough(entry, calls, options) {
    const input = JSON.stringify({ entry, calls });
    const { code, stdout, stderr } = await this.run('node', ['C:\\fixtures\\host.mjs'], { ...options, input });
    if (code !== 0) throw new Error(`exit ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }
}

function renamed(folder, name) {
  const target = path.join(path.dirname(folder), name);
  fs.renameSync(folder, target);
  return target;
}

function commandLineOf(id) {
  try {
    return fs.readFileSync(`/proc/${id}/cmdline`, 'utf8');
  } catch {
    // It has ended since the list was made.
    return '';
  }
}

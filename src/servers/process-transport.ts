import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { t } from '@vscode/l10n';
import spawn from 'cross-spawn';
import { exactJson } from '../formats/exact-json';
import { endWindowsTree, environmentWith } from './child-process';
import type { Environment, LocalLaunch } from './launch';
import { MessageLines, parseMessage } from './messages';
import { adviceOnBrokenInstall, removeCutInstall } from './npx-folder';

/** Enough for the cause to survive a long stack trace below it. */
const STDERR_KEPT = 32_000;
const STRAY_LINE_KEPT = 1000;
const GRACE_MS = 500;
/** The most lines in a row that are no messages. It is far more than an installer prints before a server starts. */
const MAX_STRAY_LINES = 100_000;

/**
 * The stdio transport, with the server in a process group of its own. The SDK's ends only the direct child,
 * which leaves the real server running behind `npx`, `uvx` or a shell.
 */
export class ProcessTransport implements Transport {
  /** The end of the server's error output. It may hold secrets. */
  stderr = '';
  /** The last line of its standard output that was no message. It may hold secrets. */
  strayLine = '';
  /** What the user should know about its install. Set by `close`. */
  advice?: string;
  /** Why the server is gone, unless it was asked to go. */
  ending?: string;
  /** The process exited by itself. False when we ended it. */
  hasExited = false;
  /** On Windows this shows only once cmd.exe has started and has looked for the command. */
  isCommandMissing = false;

  private child?: ChildProcess;
  private exited: Promise<unknown> = Promise.resolve();
  private closed?: Promise<void>;
  private strayLines = 0;
  private hasSpoken = false;
  private readonly createdAt = Date.now();
  private readonly borrowers = new Set<Transport>();
  private readonly lines = new MessageLines();

  constructor(
    private readonly launch: LocalLaunch,
    private readonly inherited: Environment,
  ) {}

  start(): Promise<void> {
    const { command, args, cwd } = this.launch;
    const child = spawn(command, args, {
      cwd,
      env: environmentWith(this.inherited, this.launch.env, process.platform),
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.child = child;
    this.exited = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
    child.stdout?.on('data', (chunk: Buffer) => this.receive(chunk));
    child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
      this.stderr = (this.stderr + chunk).slice(-STDERR_KEPT);
    });
    // A write to a server that has died fails, and the exit below tells why.
    child.stdin?.on('error', () => undefined);
    child.once('exit', (code, signal) => this.noteExit(child, code, signal));
    // cross-spawn reports that exit of cmd.exe as an error, in place of the exit.
    child.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT' || child.pid === undefined) return;
      // In a worker, it cannot look from the server's folder, and takes any failure of a relative path for this one.
      this.isCommandMissing = !fs.existsSync(path.resolve(cwd, command));
      this.noteExit(child, child.exitCode, null);
    });
    return new Promise((resolve, reject) => child.once('spawn', resolve).on('error', reject));
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(`${exactJson(message)}\n`);
    return Promise.resolve();
  }

  close(): Promise<void> {
    this.closed ??= this.stop();
    return this.closed;
  }

  /**
   * The started process for one more client.
   * A client closes its transport when it is refused, which must not end the process.
   */
  lend(): Transport {
    const lent: Transport = {
      start: () => (this.closed ? Promise.reject(new Error(t`The connection is closed.`)) : Promise.resolve()),
      send: (message) => this.send(message),
      close: () => {
        const wasOpen = this.borrowers.delete(lent);
        if (wasOpen) lent.onclose?.();
        return Promise.resolve();
      },
    };
    this.borrowers.add(lent);
    return lent;
  }

  private noteExit(child: ChildProcess, code: number | null, signal: NodeJS.Signals | null): void {
    this.hasExited = !this.closed;
    if (this.hasExited)
      this.ending = signal ? t`The server was ended by ${signal}.` : t`The server exited with code ${String(code)}.`;
    // Its last output may still be in the pipes, which a grandchild can hold open for ever.
    void Promise.race([
      new Promise((resolve) => child.once('close', resolve)),
      delay(GRACE_MS, undefined, { ref: false }),
    ]).then(() => this.close());
  }

  private receive(chunk: Buffer): void {
    if (this.closed) return;
    const lines = this.lines.add(chunk);
    if (!lines) {
      this.ending = t`The server sent a message larger than the limit of 10 MB.`;
      return void this.close();
    }
    for (const line of lines) {
      try {
        const message = parseMessage(line);
        this.strayLines = 0;
        this.hasSpoken = true;
        for (const borrower of this.borrowers) borrower.onmessage?.(message);
      } catch {
        if (line.length <= STRAY_LINE_KEPT && line.trim() !== '') this.strayLine = line;
        // Many servers print log lines between their messages.
        this.strayLines++;
        if (this.strayLines <= MAX_STRAY_LINES) continue;
        this.ending = t`The server printed more than ${MAX_STRAY_LINES.toLocaleString('en-US')} lines that are not messages.`;
        return void this.close();
      }
    }
  }

  /** The protocol's shutdown order: close stdin, then SIGTERM, then SIGKILL. */
  private async stop(): Promise<void> {
    const { child } = this;
    if (child?.pid !== undefined) {
      const grace = (): Promise<unknown> => Promise.race([this.exited, delay(GRACE_MS, undefined, { ref: false })]);
      child.stdout?.destroy();
      if (process.platform === 'win32' && child.exitCode === null) endWindowsTree(child.pid);
      child.stdin?.end();
      await grace();
      signalGroup(child.pid, 'SIGTERM');
      await grace();
      signalGroup(child.pid, 'SIGKILL');
      // Windows has no groups, and a policy can bar taskkill.
      child.kill('SIGKILL');
      await grace();
      child.stderr?.destroy();
      if (!this.hasSpoken)
        this.advice = await (this.hasExited
          ? adviceOnBrokenInstall(this.launch, this.inherited, this.stderr)
          : removeCutInstall(this.launch, this.inherited, this.createdAt));
    }
    for (const borrower of this.borrowers) await borrower.close();
  }
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    if (process.platform !== 'win32') process.kill(-pid, signal);
  } catch {
    // The group is already gone.
  }
}

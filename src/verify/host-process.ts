import type { ChildProcess } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { t } from '@vscode/l10n';
import spawn from 'cross-spawn';
import { Refusal } from '../files/files';
import type { Place } from '../hosts/place';
import type { Start } from '../hosts/verifier';
import { environmentWith } from '../servers/child-process';
import { MessageLines } from '../servers/messages';
import { ProcessTree } from './process-tree';

const OUTPUT_KEPT = 32_000;
const LAST_OUTPUT_MS = 500;

/** A started host, with all that it starts in turn. */
export class HostProcess {
  /**
   * Resolves when the host has exited by itself or been ended.
   * Rejects where it cannot be started, or its verifier refuses to go on.
   */
  readonly exited: Promise<void>;
  private kept = '';
  private readonly tree = new ProcessTree();
  private readonly child: ChildProcess;

  constructor(program: string, start: Start, place: Place) {
    const cwd = place.roots[0];
    // Some hosts take their folder from this variable.
    const env = environmentWith(place.env, { ...start.env, ...this.tree.mark, PWD: cwd }, place.platform);
    const child = spawn(program, start.args, { cwd, env, detached: process.platform !== 'win32', windowsHide: true });
    this.child = child;
    // A write to a host that has ended fails, and its exit tells why.
    child.stdin?.on('error', () => undefined);
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.keep(text));
    this.exited = new Promise((resolve, reject) => {
      child.on('error', ({ code }: NodeJS.ErrnoException) =>
        reject(new Refusal(t`${program} could not be started (${String(code)}).`)),
      );
      // Its last output may still be in the pipes, which a grandchild can hold open for ever.
      child.once('close', () => resolve());
      child.once('exit', () => void delay(LAST_OUTPUT_MS, undefined, { ref: false }).then(resolve));
      this.listen(start, reject);
    });
    // Nobody waits for it once the run has failed for another reason.
    this.exited.catch(() => undefined);
  }

  /** The end of what it has printed. It may hold secrets. */
  get output(): string {
    return stripVTControlCharacters(this.kept);
  }

  async end(): Promise<void> {
    const { pid, exitCode, signalCode, stdio } = this.child;
    if (pid !== undefined) await this.tree.end(pid, exitCode === null && signalCode === null);
    for (const stream of stdio) stream?.destroy();
  }

  private listen(start: Start, fail: (error: unknown) => void): void {
    const { stdin, stdout } = this.child;
    const hear = start.converse?.({ say: (line) => stdin?.write(`${line}\n`), end: () => stdin?.end() });
    if (!hear) {
      stdin?.end();
      stdout?.setEncoding('utf8').on('data', (text: string) => this.keep(text));
      return;
    }
    const lines = new MessageLines();
    stdout?.on('data', (chunk: Buffer) => {
      try {
        for (const shown of (lines.add(chunk) ?? []).flatMap((line) => hear(line) ?? [])) this.keep(`${shown}\n`);
      } catch (error) {
        stdout.removeAllListeners('data');
        fail(error);
      }
    });
  }

  private keep(text: string): void {
    this.kept = (this.kept + text).slice(-OUTPUT_KEPT);
  }
}

// Finds and ends all that a host has started.
// Hosts give servers and hooks process groups of their own, so one signal does not reach them.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { endWindowsTree } from '../servers/child-process';

const GRACE_MS = 3000;
const GIVE_UP_MS = 10_000;
const POLL_MS = 50;

interface Process {
  id: number;
  parent: number;
  group: number;
}

/** Made before the root is started. */
export class ProcessTree {
  /** The root gets this in its environment, which shows whose a process is after its parent has gone. */
  readonly mark = { CONTEXT_BUDGET_RUN: randomUUID() };
  /** Those that ran before the root, or that were found to lack the mark. */
  private readonly strangers = new Set(process.platform === 'win32' ? [] : listProcesses().map(({ id }) => id));
  /** The root leads a session of its own, so a group that one of its descendants is in holds nobody else's process. */
  private readonly groups = new Set<number>();

  /** Asks each process to end, and after a while makes it. */
  async end(root: number, isRootRunning: boolean): Promise<void> {
    if (process.platform === 'win32') {
      if (isRootRunning) endWindowsTree(root);
      return;
    }
    this.groups.add(root);
    const asked = new Set<number>();
    const startedAt = performance.now();
    while (performance.now() - startedAt < GIVE_UP_MS) {
      const members = this.members();
      if (members.length === 0) return;
      const isLate = performance.now() - startedAt > GRACE_MS;
      for (const id of members) {
        if (isLate || !asked.has(id)) signal(id, isLate ? 'SIGKILL' : 'SIGTERM');
        asked.add(id);
      }
      await delay(POLL_MS);
    }
  }

  /** Remembers their groups, so that they are still known once their parents have gone. */
  private members(): number[] {
    const all = listProcesses();
    for (const { id, group } of adoptedAmong(all)) {
      if (this.strangers.has(id) || this.groups.has(group)) continue;
      if (environmentOf(id).includes(this.mark.CONTEXT_BUDGET_RUN)) this.groups.add(group);
      else this.strangers.add(id);
    }
    const members = new Set<number>();
    let known;
    do {
      known = members.size;
      for (const { id, group } of all.filter((each) => this.groups.has(each.group) || members.has(each.parent))) {
        members.add(id);
        this.groups.add(group);
      }
    } while (members.size > known);
    return [...members];
  }
}

function listProcesses(): Process[] {
  return process.platform === 'linux' ? fromProc() : fromPs();
}

/** A process whose parent has gone passes to one of our own ancestors. */
function adoptedAmong(all: readonly Process[]): Process[] {
  const parents = new Map(all.map(({ id, parent }) => [id, parent]));
  const ancestors = new Set([1]);
  for (let id = parents.get(process.pid); id && !ancestors.has(id); id = parents.get(id)) ancestors.add(id);
  return all.filter(({ id, parent }) => ancestors.has(parent) && !ancestors.has(id) && id !== process.pid);
}

/** Containers often lack `ps`. Neither list has the processes that have ended and that nobody has waited for. */
function fromProc(): Process[] {
  return fs.readdirSync('/proc').flatMap((name) => {
    const [, state, parent, group] =
      (/^\d+$/.test(name) && /^.*\) (\w) (\d+) (\d+)/s.exec(procFile(name, 'stat'))) || [];
    return state && state !== 'Z' ? { id: Number(name), parent: Number(parent), group: Number(group) } : [];
  });
}

function fromPs(): Process[] {
  const rows = ps('-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=', '-o', 'stat=').matchAll(
    /(\d+) +(\d+) +(\d+) +[^Z\s]/g,
  );
  return Array.from(rows, ([, id, parent, group]) => ({
    id: Number(id),
    parent: Number(parent),
    group: Number(group),
  }));
}

function environmentOf(id: number): string {
  return process.platform === 'linux' ? procFile(id, 'environ') : ps('-Eww', '-o', 'command=', '-p', String(id));
}

function ps(...args: string[]): string {
  return spawnSync('/bin/ps', args, { encoding: 'utf8', maxBuffer: Infinity }).stdout;
}

function procFile(id: number | string, name: string): string {
  try {
    return fs.readFileSync(`/proc/${id}/${name}`, 'latin1');
  } catch {
    // It has just ended, or is another user's.
    return '';
  }
}

function signal(id: number, name: NodeJS.Signals): void {
  try {
    process.kill(id, name);
  } catch {
    // It has just ended.
  }
}

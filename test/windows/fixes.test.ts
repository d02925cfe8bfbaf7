import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { FIXES } from '../../src/fixes/registry';
import { LAYOUTS, makeChangeable } from '../support/changed-workspace';
import { skill, tools } from '../support/sandbox.mjs';
import { WindowsBox } from './windows-box';

const SESSION = ['--host', 'claude-code', '--tool-search', 'off'];
/** A drive, or a backslash between two names. In JSON that backslash is doubled, and a single one is an escape. */
const WINDOWS_PATH = /\b[a-z]:[\\/]|[\w.]\\[\w.]/i;
const WINDOWS_PATH_IN_JSON = /\b[a-z]:[\\/]|[\w.]\\\\[\w.]/i;

const write = (box, id, ...flags) => box.cliJson('fix', ...SESSION, '--apply', id, ...flags, '--write');
const pointers = (box) => write(box, 'pointers');

/** For each fix: its flags, and what must have happened first. One that `hasNoReceipt` can only be undone. */
const CASES = {
  'remove-duplicates': {},
  'remove-server': { flags: ['--only', 'yard'] },
  'disable-server': { flags: ['--only', 'yard'] },
  'disable-tools': { flags: ['--only', 'yard/yard_1'] },
  'to-subagent': { flags: ['--only', 'yard'] },
  'to-gateway': { flags: ['--only', 'yard,depot'] },
  'refresh-gateway': {
    hasNoReceipt: true,
    async prepare(box) {
      await write(box, 'to-gateway', '--only', 'yard');
      fs.rmSync(Object.keys(box.snapshot()).find((file) => file.endsWith('.tools.json')));
    },
  },
  'to-skill': { flags: ['--only', 'yard'] },
  pointers: {},
  'restore-skills': { hasNoReceipt: true, prepare: pointers },
  'refresh-pointers': {
    hasNoReceipt: true,
    async prepare(box) {
      await pointers(box);
      box.write({ '.claude/skills/bake/SKILL.md': skill('bake', 'Bakes bread.') });
    },
  },
  'split-instructions': { flags: ['--only', 'Releasing'] },
  'dedupe-instructions': {},
  'scope-rule': { flags: ['--only', 'more', '--paths', 'test/**'] },
  'disable-plugin': { flags: ['--only', 'kit'] },
  'disable-subagents': { flags: ['--only', 'scout,critic'] },
  'trim-host': { flags: ['--only', 'Workflow'] },
  'skill-hints': { prepare: pointers },
  'shape-results': {},
  'ignore-finding': { flags: ['--rule', 'duplicate-server', '--only', 'again'] },
  revert: {
    hasNoReceipt: true,
    flags: ['--change', 'to-subagent-yard'],
    prepare: (box) => write(box, 'to-subagent', '--only', 'yard'),
  },
  fit: { flags: ['--to', '0', '--with', 'CLAUDE.md#Releasing'] },
};

/** With the line ends that Git for Windows checks out. */
function checkedOut(host) {
  const box = new WindowsBox();
  makeChangeable(box, host, box.seen);
  for (const [file] of textsIn(box.snapshot())) box.write({ [file]: box.read(file).replaceAll('\n', '\r\n') });
  return box;
}

function textsIn(snapshot) {
  return Object.entries(snapshot).filter(([, text]) => typeof text === 'string');
}

/** Our bundles hold backslashes of their own. Only a hook's first line is written for the workspace. */
function windowsPathsIn(after, before) {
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

function expectPortableFiles(json) {
  const files = filesNamedIn(json);
  expect(files).not.toEqual([]);
  expect(files.filter((file) => /\\|^[a-z]:|^\//i.test(file))).toEqual([]);
}

describe('each fix', () => {
  let box;
  let original;

  // The servers are measured once, so every case uses the same folder.
  beforeAll(async () => {
    box = checkedOut('claude-code');
    original = Object.fromEntries(textsIn(box.snapshot()).map(([file]) => [file, box.read(file)]));
    await box.cliJson('scan', '--probe', ...SESSION);
  });

  test('has a case', () => {
    expect(Object.keys(CASES).sort()).toEqual(FIXES.map(({ id }) => id).sort());
  });

  test.each(Object.keys(CASES))('%s writes portable paths, and is taken back byte for byte', async (id) => {
    const { flags = [], prepare, hasNoReceipt = false } = CASES[id];
    const apply = () => (id === 'fit' ? box.cliJson('fix', ...SESSION, ...flags, '--write') : write(box, id, ...flags));
    fs.rmSync(box.root, { recursive: true });
    box.write(original);
    await prepare?.(box);
    const before = box.snapshot();

    const applied = await apply();
    expectPortableFiles(applied);
    expect(box.snapshot()).not.toEqual(before);
    expect(windowsPathsIn(box.snapshot(), before)).toEqual([]);
    const added = applied.receipts
      .filter((file) => file.endsWith('.json') && !(box.path(file) in before))
      .map((file) => path.basename(file, '.json'));
    expect(added.length === 0).toBe(hasNoReceipt);
    expectPortableFiles(await box.cliJson('undo', ...SESSION));
    expect(box.snapshot()).toEqual(before);
    if (hasNoReceipt) return;

    await apply();
    for (const change of added.toReversed())
      expectPortableFiles(await box.cliJson('revert', change, ...SESSION, '--write'));
    expect(box.snapshot()).toEqual(before);
  });
});

test.each(Object.keys(LAYOUTS))('%s: reports, a snapshot and a fit hold only portable paths', async (host) => {
  const box = checkedOut(host);
  const session = ['--host', host, '--tool-search', 'off'];
  const before = box.snapshot();
  expectPortableFiles(await box.cliJson('scan', '--probe', ...session));
  expectPortableFiles(await box.cliJson('resolve', 'bake', ...session));
  expectPortableFiles(await box.cliJson('fix', '--to', '0', '--allow-loss', '--write', ...session));
  expect(windowsPathsIn(box.snapshot(), before)).toEqual([]);
  await box.cliJson('undo', ...session);
  expect(box.snapshot()).toEqual(before);
  expectPortableFiles(await box.cliJson('snapshot', ...session));
  expect(windowsPathsIn(box.snapshot(), before)).toEqual([]);
});

test('a server that is named by its path in the workspace moves without that path', async () => {
  const box = new WindowsBox();
  const { command } = box.server({ tools: tools(14, 'depot') });
  box.write({
    'bin/depot.cmd': `@${command}\r\n`,
    '.mcp.json': { mcpServers: { depot: { command: box.windowsPath('bin/depot.cmd') } } },
  });
  const before = box.snapshot();
  await write(box, 'to-skill', '--only', 'depot', '--probe');
  expect(windowsPathsIn(box.snapshot(), before)).toEqual([]);
  expect((await box.cli('tools', 'call', 'depot_1')).stdout).toContain('called depot_1');
  await box.cliJson('revert', 'to-skill-depot', '--write', ...SESSION);
  expect(box.snapshot()).toEqual(before);
});

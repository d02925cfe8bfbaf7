import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { FIXES } from '../../src/fixes/registry';
import { skill } from '../support/sandbox.mjs';
import { checkedOut, expectPortableFiles, textsIn, windowsPathsIn } from './portable-paths';

const SESSION = ['--host', 'claude-code', '--tool-search', 'off'];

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

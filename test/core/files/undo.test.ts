import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { applyFix, engineFor, measured, sandbox } from '../../support/engine';
import { git } from '../../support/git.mjs';
import { tools } from '../../support/sandbox.mjs';
import { words } from '../../support/transcripts.mjs';

const servers = (...names) => ({ mcpServers: Object.fromEntries(names.map((name) => [name, { command: name }])) });
const remove = (name) => ({ id: 'remove-server', only: [name] });
const records = (box) => Object.keys(box.snapshot('../state')).filter((file) => file.endsWith('.json'));

test('undoes fixes one by one, newest first', () => {
  const box = sandbox({ '.mcp.json': servers('a', 'b', 'c') });
  for (const name of ['a', 'b']) applyFix(box, 'claude-code', remove(name));
  engineFor(box).undo();
  expect(box.json('.mcp.json')).toEqual(servers('b', 'c'));
  engineFor(box).undo();
  expect(box.json('.mcp.json')).toEqual(servers('a', 'b', 'c'));
  expect(() => engineFor(box).undo()).toThrow(/no fix to undo/);
});

test('undoes a fix by its id, and leaves a newer one alone', () => {
  const box = sandbox({ '.mcp.json': servers('a', 'b'), '.cursor/mcp.json': servers('c', 'd') });
  const [first, second] = [
    ['claude-code', 'a'],
    ['cursor', 'c'],
  ].map(([host, name]) => {
    const engine = engineFor(box, { host });
    return engine.apply(engine.preview(remove(name)).token);
  });
  engineFor(box).undo({ id: first });
  expect(box.json('.mcp.json')).toEqual(servers('a', 'b'));
  expect(box.json('.cursor/mcp.json')).toEqual(servers('d'));
  expect(() => engineFor(box).undo({ id: first })).toThrow(/already been undone/);
  expect(engineFor(box).undo({ id: second }).files).toEqual([
    '.cursor/mcp.json',
    '.context-budget/changes/remove-server-c.json',
  ]);
});

test.each([
  ['another branch', ['switch', 'main'], ['switch', 'lean'], /made on the branch “lean”/],
  ['another branch that has its untracked files', ['switch', 'main'], ['switch', 'lean'], /made on the branch “lean”/],
  ['a stash', ['stash', '--include-untracked'], ['stash', 'pop'], /on another branch or in a stash/],
])('an undo on %s is refused, and works once the fix is back', (where, leave, comeBack, refusal) => {
  const text = `# Shop\n\n## Releasing\n${words(200)}\n`;
  const box = sandbox({ 'CLAUDE.md': text });
  git(box, 'init', '--initial-branch', 'main');
  git(box, 'add', '.');
  git(box, 'commit', '-m', 'Start');
  git(box, 'switch', '-c', 'lean');
  applyFix(box, 'claude-code', { id: 'split-instructions', only: ['Releasing'] });
  if (where === 'another branch') git(box, 'add', '.');
  if (where !== 'a stash') git(box, 'commit', '-am', 'Split');
  git(box, ...leave);
  expect(() => engineFor(box).undo()).toThrow(refusal);
  git(box, ...comeBack);
  expect(engineFor(box).undo().files).toHaveLength(3);
  expect(box.read('CLAUDE.md')).toBe(text);
});

test('refuses a file that changed since the preview, or since the fix', () => {
  const box = sandbox({ '.mcp.json': servers('a', 'b') });
  const engine = engineFor(box, { host: 'claude-code' });
  const { token } = engine.preview(remove('a'));
  box.write({ '.mcp.json': servers('a', 'b', 'c') });
  expect(() => engine.apply(token)).toThrow(/changed since the preview/);
  applyFix(box, 'claude-code', remove('a'));
  box.write({ '.mcp.json': servers('d') });
  expect(() => engineFor(box).undo()).toThrow(/changed since the fix/);
  engineFor(box).undo({ skip: true });
  expect(box.json('.mcp.json')).toEqual(servers('d'));
  expect(records(box)).toEqual([]);
});

test('refuses to rewrite bytes that are not UTF-8', () => {
  const box = sandbox({ '.mcp.json': Buffer.from(JSON.stringify({ ...servers('a'), note: 'café' }), 'latin1') });
  const before = box.snapshot();
  expect(() => applyFix(box, 'claude-code', remove('a'))).toThrow(/not valid UTF-8/);
  expect(box.snapshot()).toEqual(before);
});

test('does not write through a symlink that leaves the workspace', () => {
  const box = sandbox({ '~/elsewhere.json': { servers: servers('a').mcpServers } }).link(
    '.vscode/mcp.json',
    '../../home/elsewhere.json',
  );
  expect(() => applyFix(box, 'vscode', remove('a'))).toThrow(/other projects/);
  applyFix(box, 'vscode', { ...remove('a'), scope: 'user' });
  expect(fs.lstatSync(box.path('.vscode/mcp.json')).isSymbolicLink()).toBe(true);
  expect(box.json('~/elsewhere.json')).toEqual({ servers: {} });
});

test.each(['to-subagent', 'to-gateway', 'to-skill'])(
  '%s keeps what it copies from a private file private',
  async (id) => {
    const box = sandbox();
    box.write({ '.mcp.json': { mcpServers: { heavy: box.server({ tools: tools(30) }, '--region=north') } } });
    fs.chmodSync(box.path('.mcp.json'), 0o600);
    await measured(box, 'claude-code');
    applyFix(box, 'claude-code', { id, only: ['heavy'] }, { toolSearch: false });
    const modesOfCopies = () =>
      Object.entries(box.snapshot())
        .filter(([, text]) => String(text).includes('--region=north'))
        .map(([file]) => fs.statSync(file).mode & 0o777);
    expect(new Set(modesOfCopies())).toEqual(new Set([0o600]));
    engineFor(box).undo();
    expect(modesOfCopies()).toEqual([0o600]);
  },
);

test('records are versioned, private, and expire', () => {
  const box = sandbox({ '.mcp.json': servers('a') });
  applyFix(box, 'claude-code', remove('a'));
  const [record] = records(box);
  expect(box.json(record).version).toBe(1);
  expect(fs.statSync(record).mode & 0o777).toBe(0o600);
  expect(fs.statSync(path.dirname(record)).mode & 0o777).toBe(0o700);
  fs.utimesSync(record, new Date(0), new Date(Date.now() - 31 * 24 * 3600 * 1000));
  expect(() => engineFor(box).undo()).toThrow(/no fix to undo/);
  expect(records(box)).toEqual([]);
});

test.each([
  ['cut short', (file) => fs.writeFileSync(file, '{"version": 1, "ti')],
  ['a FIFO', (file) => execFileSync('mkfifo', [file])],
  ['a folder', (file) => fs.mkdirSync(file)],
])('a record that is %s is refused, and can be skipped', (_, damage) => {
  const box = sandbox({ '.mcp.json': servers('a', 'b') });
  for (const name of ['a', 'b']) applyFix(box, 'claude-code', remove(name));
  const last = records(box).sort().at(-1);
  fs.rmSync(last);
  for (const file of [last, `${last}.${2 ** 30}.unfinished`]) damage(file);
  expect(() => engineFor(box).undo()).toThrow(/is damaged.*list of changes/);
  engineFor(box).undo({ skip: true });
  expect(() => engineFor(box).undo()).toThrow(/changed since the fix \(Remove server “a”/);
});

test.each(['.vscode', '.vscode/mcp.json'])(
  'neither a fix nor its undo follows %s once it has become a link',
  (moved) => {
    const box = sandbox({ '.vscode/mcp.json': { servers: servers('a', 'b').mcpServers } });
    applyFix(box, 'vscode', remove('a'));
    const engine = engineFor(box, { host: 'vscode' });
    const { token } = engine.preview(remove('b'));
    fs.renameSync(box.path(moved), box.path('~/outside'));
    const before = box.link(moved, box.path('~/outside')).snapshot('../home');
    expect(() => engine.apply(token)).toThrow(/is a link/);
    expect(() => engine.undo()).toThrow(/is a link/);
    expect(box.snapshot('../home')).toEqual(before);
  },
);

test.each(['fix', 'undo'])(
  'while one process is in the middle of its %s, another neither writes nor takes it back',
  async (command) => {
    const box = sandbox({ '.mcp.json': servers('a', 'b', 'c') });
    const fix = (name) => ['fix', '--host', 'claude-code', '--apply', 'remove-server', '--only', name, '--write'];
    await box.cli(...fix('a'));
    const pauser = `const fs = require('fs'), rename = fs.renameSync;
    fs.renameSync = (from, to) => {
      rename(from, to);
      while (to.endsWith('.mcp.json') && fs.existsSync('../pauser.cjs')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    };`;
    box.write({ '../pauser.cjs': pauser }).env.NODE_OPTIONS = `--require ${path.join(box.base, 'pauser.cjs')}`;
    const first = box.start(...(command === 'fix' ? fix('b') : ['undo']));
    delete box.env.NODE_OPTIONS;
    const expected = command === 'fix' ? servers('c') : servers('a', 'b', 'c');
    await expect.poll(() => box.json('.mcp.json')).toEqual(expected);
    expect(await box.cli(...fix('c'))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Another window or command'),
    });
    fs.rmSync(box.path('../pauser.cjs'));
    expect((await first.result).code).toBe(0);
    expect(box.json('.mcp.json')).toEqual(expected);
  },
);

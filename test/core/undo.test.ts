import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { applyFix, engineFor, sandbox } from '../support/engine';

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
  expect([box.json('.mcp.json'), records(box)]).toEqual([servers('d'), []]);
});

test('refuses to rewrite bytes that are not UTF-8', () => {
  const box = sandbox({ '.mcp.json': Buffer.from(JSON.stringify({ ...servers('a'), note: 'café' }), 'latin1') });
  const before = box.snapshot();
  expect(() => applyFix(box, 'claude-code', remove('a'))).toThrow(/not valid UTF-8/);
  expect(box.snapshot()).toEqual(before);
});

test('does not write through a symlink that leaves the workspace', () => {
  const box = sandbox({ '~/elsewhere.json': { servers: servers('a').mcpServers } }).link('.vscode/mcp.json', '../../home/elsewhere.json');
  expect(() => applyFix(box, 'vscode', remove('a'))).toThrow(/other projects/);
  applyFix(box, 'vscode', { ...remove('a'), scope: 'user' });
  expect(fs.lstatSync(box.path('.vscode/mcp.json')).isSymbolicLink()).toBe(true);
  expect(box.json('~/elsewhere.json')).toEqual({ servers: {} });
});

test('records are versioned, private, and expire', () => {
  const box = sandbox({ '.mcp.json': servers('a') });
  applyFix(box, 'claude-code', remove('a'));
  const [record] = records(box);
  expect(box.json(record).version).toBe(1);
  expect([fs.statSync(record).mode & 0o777, fs.statSync(path.dirname(record)).mode & 0o777]).toEqual([0o600, 0o700]);
  fs.utimesSync(record, new Date(0), new Date(Date.now() - 31 * 24 * 3600 * 1000));
  expect(() => engineFor(box).undo()).toThrow(/no fix to undo/);
  expect(records(box)).toEqual([]);
});

import fs from 'node:fs';
import { expect, test } from 'vitest';
import { engineFor, sandbox } from '../../support/engine';
import { words } from '../../support/transcripts.mjs';

const hostsInUse = (engine) =>
  engine
    .choices()
    .hosts.filter(({ inUse }) => inUse)
    .map(({ id }) => id);

test('the host stays when its file is deleted, and the other is offered until the file is back', async () => {
  const box = sandbox({ 'CLAUDE.md': 'Be brief.' });
  const engine = engineFor(box, { editorHost: 'vscode' });
  expect(engine.keepHost()).toEqual({ kept: 'claude-code' });
  fs.rmSync(box.path('CLAUDE.md'));
  engine.refresh('everywhere');
  expect(engine.keepHost()).toEqual({ kept: 'claude-code', instead: { id: 'vscode', label: 'VS Code' } });
  expect((await engine.report()).host).toBe('claude-code');
  box.write({ 'CLAUDE.md': 'Be brief.' });
  engine.refresh('everywhere');
  expect(engine.keepHost()).toEqual({ kept: 'claude-code' });
});

test('a second host that joins the workspace is in use, and is not offered', () => {
  const box = sandbox({ 'CLAUDE.md': 'Be brief.', 'GEMINI.md': 'Be kind.', '.gemini/settings.json': {} });
  const engine = engineFor(box, { keptHost: 'claude-code' });
  expect(engine.keepHost()).toEqual({ kept: 'claude-code' });
  expect(hostsInUse(engine)).toEqual(['claude-code', 'gemini-cli']);
});

test('a host that the user or the project file names beats the kept one', async () => {
  const box = sandbox({ 'context-budget.json': { version: 1, hosts: ['codex'] } });
  expect(engineFor(box, { keptHost: 'cursor' }).keepHost()).toEqual({ kept: 'codex' });
  const chosen = engineFor(box, { keptHost: 'cursor', host: 'opencode' });
  expect(chosen.keepHost()).toBeUndefined();
  expect((await chosen.report()).host).toBe('opencode');
});

test('looking at a host does not make it in use, and an empty workspace uses none', () => {
  const engine = engineFor(sandbox({ 'CLAUDE.md': 'Be brief.' }), { host: 'gemini-cli' });
  expect(hostsInUse(engine)).toEqual(['claude-code']);
  expect(engine.compareHosts().hosts.filter(({ inUse }) => inUse)).toMatchObject([{ id: 'claude-code' }]);
  expect(hostsInUse(engineFor(sandbox()))).toEqual([]);
});

test('another host in use that is over its budget is named', () => {
  const box = sandbox({ 'CLAUDE.md': 'Be brief.', '.cursorrules': words(900) });
  const othersOver = (budget) => engineFor(box, { host: 'claude-code', budget }).choices().othersOver;
  expect(othersOver(500)).toMatchObject([{ host: 'cursor', budget: 500 }]);
  expect(othersOver(5000)).toEqual([]);
});

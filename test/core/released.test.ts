// What each release wrote and promised, as scripts/record-release.mjs recorded it. Never edit a record to pass a test.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { findingsOf, residentNames, sandbox, statesOf } from '../support/engine';
import { startEntry } from '../support/gateway-client';
import { commandLineSurface, jsonSurface, manifestSurface, refusedAmong } from '../support/release/surface.mjs';
import {
  BASE,
  CACHE,
  filesIn,
  installServers,
  ORIGINAL,
  RELEASES,
  undoFolderOf,
} from '../support/release/workspace.mjs';
import { dist } from '../support/sandbox.mjs';

describe.each(fs.readdirSync(RELEASES))('release %s', (release) => {
  const surface = JSON.parse(fs.readFileSync(path.join(RELEASES, release, 'surface.json'), 'utf8'));
  const missing = (released, present) => released.filter((line) => !present.includes(line));

  /** A user's machine as that release left it. */
  function upgraded() {
    const box = installServers(sandbox());
    for (const [recorded, folder] of Object.entries({ workspace: '.', cache: CACHE, undo: undoFolderOf(box) })) {
      for (const [file, text] of Object.entries(filesIn(path.join(RELEASES, release, recorded))))
        box.write({ [`${folder}/${file}`]: text.replaceAll(BASE, box.base) });
    }
    return box;
  }

  test('its commands and flags still exist', async () => {
    const box = sandbox();
    const notInHelp = missing(surface.commandLine, await commandLineSurface(box));
    expect(await refusedAmong(box, notInHelp)).toEqual([]);
  });

  test('its JSON fields keep their names and types', async () => {
    expect(missing(surface.json, await jsonSurface(sandbox()))).toEqual([]);
  });

  test('its settings and command ids still exist', () => {
    expect(missing(surface.manifest, manifestSurface(manifest))).toEqual([]);
  });

  test('its project file, snapshot, pointer and gateway open whole, and start no server', async () => {
    const box = upgraded();
    fs.rmSync(box.path(CACHE), { recursive: true });
    const report = await box.cliJson('scan');
    expect(report).toMatchObject({ host: 'claude-code', budget: 9000, window: 300_000, tokenizer: 'o200k_base' });
    expect(statesOf(report).sort()).toEqual([
      'depot:measured',
      'dock:measured',
      'gateway:measured',
      'ledger:unmeasured',
    ]);
    expect(residentNames(report, 'skill').sort()).toEqual(['find-skill', 'releasing', 'yard-tools']);
    expect(findingsOf(report, 'invalid-config')).toEqual([]);
    expect(findingsOf(report, 'stale-pointer')).toEqual([]);
    expect((await box.cliJson('resolve', 'bread')).matches[0].name).toBe('bake');
    expect(box.serverLog()).toEqual([]);
  });

  test('its catalog cache still gives a server’s tools', async () => {
    const box = upgraded();
    fs.rmSync(box.path('context-budget.catalogs.json'));
    const { servers } = await box.cliJson('scan');
    expect(servers.find(({ name }) => name === 'ledger')).toMatchObject({ state: 'measured', tools: 2 });
  });

  test('its gateway and its generated skill reach their tools through today’s bundle', async () => {
    const box = upgraded();
    fs.copyFileSync(path.join(dist, 'gateway.cjs'), box.path('.context-budget/gateway.cjs'));
    const { call } = await startEntry(box, box.json('.mcp.json').mcpServers.gateway);
    expect(await call('call', { tool: 'depot.depot_1' })).toContain('called depot_1');
    const [, command] = /gateway\.cjs (tools call .*) TOOL/.exec(box.read('.claude/skills/yard-tools/SKILL.md'));
    expect((await box.cli(...command.split(' '), 'yard.yard_2')).stdout).toContain('called yard_2');
  });

  test('the skills behind its pointer can be restored', async () => {
    const box = upgraded();
    await box.cliJson('fix', '--apply', 'restore-skills', '--write');
    expect(box.has('.claude/skills/find-skill')).toBe(false);
    const listed = residentNames(await box.cliJson('scan'), 'skill');
    expect(listed.sort()).toEqual(['bake', 'brew', 'releasing', 'sweep', 'yard-tools']);
  });

  test('its gateway, pointer and generated skills are reverted on a clone that has no undo data', async () => {
    const box = upgraded();
    fs.rmSync(box.path(undoFolderOf(box)), { recursive: true });
    const { changes } = await box.cliJson('changes');
    expect(changes.map(({ fix }) => fix).sort()).toEqual(['pointers', 'split-instructions', 'to-gateway', 'to-skill']);
    for (const { id } of changes) await box.cliJson('revert', id, '--write');
    fs.rmSync(box.path('context-budget.catalogs.json'));
    const parsed = (root) => ({ ...filesIn(root), '.mcp.json': JSON.parse(filesIn(root)['.mcp.json']) });
    expect(parsed(box.root)).toEqual(parsed(sandbox(ORIGINAL).root));
  });

  test('its fixes are undone to the last byte', async () => {
    const box = upgraded();
    for (let left = 4; left > 0; left--) await box.cliJson('undo');
    fs.rmSync(box.path('context-budget.catalogs.json'));
    expect(filesIn(box.root)).toEqual(filesIn(sandbox(ORIGINAL).root));
    expect(box.has('.context-budget')).toBe(false);
  });
});

test('a lost command, flag or choice is noticed, and so is a flag that gained or lost its value', async () => {
  const kept = ['undo --host VALUE', 'undo --host codex', 'undo --probe'];
  const lost = ['redo', 'undo --gone', 'undo --host other', 'undo --model', 'undo --headless VALUE'];
  const named = (lines) => lines.map((line) => `context-budget ${line}`);
  expect(await refusedAmong(sandbox(), named([...kept, ...lost]))).toEqual(named(lost));
});

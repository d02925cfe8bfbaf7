import { afterAll, beforeAll, expect, test } from 'vitest';
import { startEntry } from '../support/gateway-client';
import { Sandbox, tools } from '../support/sandbox.mjs';
import { Editor } from './editor.mjs';

const CONFIG = '.gemini/settings.json';
const DEFINITIONS = '.context-budget/gemini.gateway.json';
const box = new Sandbox();
const depot = box.server({ tools: tools(40, 'count') });
box.write({
  [CONFIG]: {
    mcpServers: { depot, yard: box.server({ tools: tools(30, 'lift') }) },
  },
});
let editor;
beforeAll(async () => {
  await box.cli('scan', '--probe');
  editor = await Editor.open(box);
});
afterAll(() => editor.close());

test('the command moves the ticked servers behind a gateway that works, and the panel lists them as on demand', async () => {
  await editor.fix('Move servers behind a gateway');
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: /yard.*30 tools/ }).waitFor();
  await editor.page.keyboard.press('Enter');
  await editor.panel.getByText(/gateway\.cjs, version/).waitFor();
  await editor.press('Apply');
  await editor.notification('behind a gateway: done').waitFor();
  await editor.command('Context Budget: Open Panel');
  await expect.poll(() => editor.bucket('On demand').innerText()).toMatch(/depot[^]*yard/);
  const { call } = await startEntry(box, box.json(CONFIG).mcpServers.gateway);
  expect(await call('call', { tool: 'yard.lift_7' })).toBe('called lift_7');
});

test('a quick fix accepts edited definitions', async () => {
  const definitions = box.json(DEFINITIONS);
  definitions.servers.yard.except = ['lift_7'];
  box.write({ [DEFINITIONS]: definitions });
  await editor.command('View: Close All Editors');
  await editor.openFile(CONFIG, 3, 8);
  await editor.quickFix('Refresh the gateway');
  await editor.press('Apply');
  await expect.poll(async () => (await box.cliJson('scan')).servers.map(({ tools }) => tools)).toEqual([4, 40, 29]);
});

test('an edit to the gateway’s file has its quick fix in that file', async () => {
  const definitions = box.json(DEFINITIONS);
  definitions.servers.yard.except.push('lift_8');
  box.write({ [DEFINITIONS]: definitions });
  await editor.command('View: Close All Editors');
  await editor.openFile(DEFINITIONS);
  await editor.quickFix('Refresh the gateway');
  await editor.press('Apply');
  await expect.poll(async () => (await box.cliJson('scan')).servers.map(({ tools }) => tools)).toEqual([4, 40, 28]);
});

test('the Changes tab moves one server back, and leaves the other behind the gateway', async () => {
  await editor.command('Context Budget: Show Changes');
  await editor.press('Move back: depot');
  await editor.press('Apply');
  await expect.poll(() => box.json(CONFIG).mcpServers.depot).toEqual(depot);
  await editor.panel.getByText('Moved “yard” behind a gateway', { exact: true }).waitFor();
  expect(Object.keys(box.json(DEFINITIONS).servers)).toEqual(['yard']);
  const { call } = await startEntry(box, box.json(CONFIG).mcpServers.gateway);
  expect(await call('call', { tool: 'yard.lift_1' })).toBe('called lift_1');
});

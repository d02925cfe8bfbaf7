import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { isRunning, projectRoot, Sandbox, tools } from '../support/sandbox.mjs';
import { Editor } from './editor.mjs';

const box = new Sandbox({ '../all.code-workspace': { folders: [{ path: 'ws' }, { path: 'second' }] } });
const memory = {
  command: process.execPath,
  args: [path.join(projectRoot, 'node_modules/@modelcontextprotocol/server-memory/dist/index.js')],
};
box.write({
  '.vscode/mcp.json': { servers: { 'Team Memory': memory } },
  '../second/.vscode/mcp.json': {
    inputs: [{ id: 'token', type: 'promptString', password: true }],
    servers: {
      private: { ...box.server({ tools: tools(4) }), env: { TOKEN: '${input:token}' } },
      slow: box.server({ fault: 'hang' }),
    },
  },
});
let editor;
beforeAll(async () => {
  editor = await Editor.open(box, { workspace: '../all.code-workspace' });
});
afterAll(() => editor.close());

const row = (name) => editor.panel.locator('.server', { has: editor.panel.getByText(name, { exact: true }) });

test('the tools of a server that VS Code has started are used as they are', async () => {
  await editor.openFile('.vscode/mcp.json');
  await expect.poll(() => editor.lenses()).toContain('Tokens not measured');
  await editor.page.locator('.codelens-decoration a', { hasText: 'Start' }).click();
  await expect.poll(() => editor.lenses()).toMatch(/9 tools · ≈[\d,]+ tokens resident[^]*listed by VS Code/);
  expect(box.has('~/.cache/context-budget')).toBe(false);
});

test('the panel says that this host is unchecked, and a server can be marked as off', async () => {
  await editor.command('Context Budget: Open Panel');
  await editor.panel.getByText('VS Code has not been checked against a real request').waitFor();
  await editor.tab('Servers');
  await editor.press('Mark Team Memory as off');
  await expect.poll(() => row('Team Memory').innerText()).toContain('You marked it as switched off');
});

test('an input is asked for and kept nowhere', async () => {
  expect(await row('private').innerText()).toContain('needs input');
  await editor.press('Measure private');
  await editor.dialog.getByRole('button', { name: 'Start and Measure' }).click();
  await editor.page.locator('.quick-input-box input[type=password]').fill('typed-secret');
  await editor.page.keyboard.press('Enter');
  await expect.poll(() => row('private').innerText()).toContain('4 tools');
  expect(JSON.stringify(box.snapshot('..'))).not.toContain('typed-secret');
});

test('cancelling ends the server, and the same launch is not asked about again', async () => {
  for (const started of [2, 3]) {
    await editor.press('Measure slow');
    if (started === 2) await editor.dialog.getByRole('button', { name: 'Start and Measure' }).click();
    await expect.poll(() => box.serverLog()).toHaveLength(started);
    await editor.press('Cancel measuring');
    await expect.poll(() => isRunning(Number(box.serverLog().at(-1).split(' ')[1]))).toBe(false);
  }
  await expect.poll(() => row('slow').innerText()).toContain('not measured');
});

test('the host can be switched, and its list keeps the focus', async () => {
  const dropdown = editor.panel.getByRole('combobox', { name: 'Host' });
  expect(await dropdown.locator('.selected-value').innerText()).toBe('VS Code');
  await dropdown.click();
  await editor.panel.getByRole('option', { name: 'Claude Code' }).click();
  await expect
    .poll(() => editor.panel.getByRole('tabpanel').innerText())
    .toContain('Claude Code has no MCP servers here');
  expect(await dropdown.evaluate((element) => element === document.activeElement)).toBe(true);
});

import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox, tools } from '../support/sandbox.mjs';
import { Editor } from './editor.mjs';

const box = new Sandbox({ 'context-budget.json': { version: 1, hosts: ['vscode'], budget: 4000 } });
box.write({ '../editor/User/mcp.json': { servers: { home: box.server({ tools: tools(2) }) } } });
box.write({ '.github/copilot/settings.local.json': {} });
let editor;
beforeAll(async () => {
  editor = await Editor.open(box, { settings: { 'workbench.editor.useModal': 'off' } });
});
afterAll(() => editor.close());

const panelText = () => editor.panel.locator('body').innerText();

async function typeSetting(name, value) {
  await editor.command('Preferences: Open Settings (UI)');
  await editor.page.locator('.settings-editor .suggest-input-container').click();
  await editor.page.keyboard.press('Control+A');
  await editor.page.keyboard.insertText(`@id:contextBudget.${name}`);
  const input = editor.page.locator(`.setting-item-contents[data-key="contextBudget.${name}"] input`);
  await input.fill(value);
}

async function showServers() {
  await editor.command('Context Budget: Open Panel');
  await editor.tab('Servers');
}

test('a budget of 10,000, typed in the Settings editor, beats the project file', async () => {
  await expect.poll(() => editor.gauge.innerText()).toContain('/ 4k');
  await typeSetting('budget', '10000');
  await expect.poll(() => editor.gauge.innerText()).toContain('/ 10k');
});

test('the panel names a file that cannot be parsed, and offers no server that it may switch off', async () => {
  await showServers();
  const measure = editor.panel.getByRole('button', { name: 'Measure home' });
  await measure.waitFor();
  box.write({ '.github/copilot/settings.local.json': '{"disabledMcpServers": ["home"]' });
  await expect.poll(panelText).toMatch(/The total is incomplete\. \.github\/copilot\/settings\.local\.json/);
  expect(await panelText()).toContain('It is not started');
  expect(await measure.count()).toBe(0);
  await editor.tab('Hosts');
  await expect.poll(panelText).toContain('Not fully read: .github/copilot/settings.local.json');
  box.write({ '.github/copilot/settings.local.json': {} });
  await expect.poll(panelText).not.toContain('settings.local.json');
});

test('in another profile, the servers are those of the file that VS Code itself opens', async () => {
  const { page } = editor;
  await editor.command('View: Close All Editors');
  await editor.command('Profiles: New Profile');
  const profiles = page.locator('.profiles-editor');
  for (const shared of ['Settings', 'Extensions'])
    await profiles
      .locator('.monaco-list-row', { has: page.getByText(shared, { exact: true }) })
      .last()
      .locator('.monaco-button', { hasText: 'Default' })
      .dispatchEvent('click');
  await profiles.locator('.monaco-button', { hasText: /^Create$/ }).click();
  await expect.poll(() => box.has('../editor/User/profiles')).toBe(true);
  await expect.poll(() => profiles.locator('.monaco-button:visible', { hasText: /^Create$/ }).count()).toBe(0);
  const [folder] = fs.readdirSync(box.path('../editor/User/profiles'));
  const serversFile = `../editor/User/profiles/${folder}/mcp.json`;
  box.write({ [serversFile]: { servers: { work: box.server({}) } } });
  await page.locator('.monaco-modal-editor-block .codicon-close').first().click();
  await editor.command('Profiles: Switch Profile');
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Untitled' }).click();
  await Promise.all([page.waitForEvent('load'), editor.dialog.getByRole('button', { name: 'Reload' }).click()]);
  await editor.gauge.waitFor({ timeout: 120_000 });

  await editor.command('MCP: Open User Configuration');
  const opened = await page.locator('.monaco-editor[data-uri$="mcp.json"]').getAttribute('data-uri');
  expect(opened).toContain(box.path(serversFile));
  await showServers();
  // A browser keeps its choice of profile to itself.
  await expect.poll(panelText).toContain('It is not known which VS Code profile');
  await typeSetting('profile', folder);
  await expect.poll(() => box.read('../editor/User/settings.json')).toContain(folder);
  await showServers();
  await expect.poll(() => editor.panel.locator('.server').allInnerTexts()).toEqual([expect.stringContaining('work')]);
});

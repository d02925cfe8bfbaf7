// One window that calls itself Cursor. Each test starts where the one before ended.
import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.mjs';
import { Editor } from './editor.mjs';

const box = new Sandbox({ 'CLAUDE.md': 'Be brief.', 'AGENTS.md': 'Be kind.', '../second/AGENTS.md': 'Be quick.' });
box.write({
  '../both.code-workspace': {
    folders: [
      { path: box.root, name: 'Shop front' },
      { path: box.path('../second'), name: 'Back office' },
    ],
  },
});
let editor;
beforeAll(async () => {
  editor = await Editor.open(box, { appName: 'Cursor', workspace: '../both.code-workspace' });
  await editor.gauge.click();
});
afterAll(() => editor.close());

const dropdown = (name) => editor.panel.getByRole('combobox', { name, exact: true });
const picked = (name) => () => dropdown(name).locator('.selected-value').innerText();
const notices = () => editor.panel.locator('.notices').innerText();

async function pick(name, option) {
  await dropdown(name).click();
  await dropdown(name).getByRole('option', { name: option, exact: true }).click();
  await expect.poll(picked(name)).toBe(option);
}

test('inside Cursor it starts with Cursor, and offers the host that the files point to', async () => {
  await expect.poll(picked('Host')).toBe('Cursor');
  await editor.press('Switch to Claude Code');
  await expect.poll(picked('Host')).toBe('Claude Code');
  expect(await notices()).not.toContain('would be detected');
});

test('folders have the Explorer’s names', async () => {
  const options = dropdown('Folder that the agent starts in').locator('vscode-option');
  expect(await options.allTextContents()).toEqual(['Shop front', 'Back office']);
});

test('deleting CLAUDE.md keeps the host, also over a reload, and offers the switch', async () => {
  await pick('Host', 'Codex');
  await pick('Host', 'Claude Code');
  await editor.command('View: Close All Editors');
  fs.rmSync(box.path('CLAUDE.md'));
  await editor.notification('The figures are still for Claude Code').waitFor();
  await editor.gauge.click();
  await expect.poll(notices).toContain('would be detected');
  await editor.reload();
  await expect.poll(notices).toContain('The figures are still for Claude Code');
  await editor.press('Stay with Claude Code');
  await expect.poll(notices).not.toContain('would be detected');
  expect(await picked('Host')()).toBe('Claude Code');
});

test('each host keeps its model, and one that is only looked at is not in use', async () => {
  await pick('Model', 'claude-sonnet-4-5');
  await pick('Host', 'Gemini CLI');
  await editor.tab('Hosts');
  const row = editor.panel.getByRole('row', { name: 'Parts of Gemini CLI' });
  await expect.poll(() => row.getAttribute('aria-current')).toBe('true');
  expect(await row.innerText()).not.toContain('in use');
  await editor.reload();
  await pick('Host', 'Claude Code');
  await expect.poll(picked('Model')).toBe('claude-sonnet-4-5');
});

test('a host’s figure opens into its rows', async () => {
  await editor.tab('Hosts');
  await editor.press('Parts of Codex');
  expect((await editor.panel.locator('.part').allInnerTexts()).join()).toMatch(/AGENTS\.md\s+\d+/);
});

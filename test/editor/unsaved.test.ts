// One window, in which nothing is saved.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.mjs';
import { words } from '../support/transcripts.mjs';
import { Editor } from './editor.mjs';

const box = new Sandbox({
  'context-budget.json': { version: 1, hosts: ['claude-code'] },
  'CLAUDE.md': 'Follow @schema.sql\n',
  'schema.sql': 'create table bolts;\n',
  'GEMINI.md': 'Be brief.\n',
});
let editor;
beforeAll(async () => {
  editor = await Editor.open(box);
});
afterAll(() => editor.close());

async function tooltip() {
  await editor.page.mouse.move(0, 0);
  await editor.gauge.hover();
  return editor.page.locator('.monaco-hover', { hasText: 'This file in' }).innerText();
}

test('the gauge follows typing in an imported file of any kind', async () => {
  await editor.openFile('schema.sql', 2);
  await editor.page.keyboard.type('drop table nuts');
  await expect.poll(() => editor.gauge.innerText()).toMatch(/this file: \d+ resident \(\+\d+\)/);
  await expect.poll(tooltip).toMatch(/Saving changes each request by \+\d+/);
});

test('the tooltip of a saved file has no other file’s change', async () => {
  await editor.openFile('CLAUDE.md');
  await expect.poll(() => editor.gauge.innerText()).toMatch(/this file: \d+ resident,/);
  await expect.poll(tooltip).not.toMatch(/Saving/);
});

test('the comparison of hosts follows typing in a file that no host in use reads', async () => {
  await editor.gauge.click();
  await editor.tab('Hosts');
  const row = editor.panel.getByRole('row', { name: /^Gemini CLI/ });
  const before = await row.innerText();
  await editor.command('View: New Editor Group to the Right');
  await editor.openFile('GEMINI.md', 2);
  await editor.page.keyboard.insertText(words(800));
  await expect.poll(() => row.innerText()).not.toBe(before);
});

test('a panel that was hidden during an edit shows the edit when it comes back', async () => {
  await editor.command('View: Join All Editor Groups');
  await editor.gauge.click();
  await editor.tab('Budget');
  const resident = () => editor.bucket('Resident').innerText();
  const before = await resident();
  await editor.openFile('CLAUDE.md', 2);
  await editor.page.keyboard.insertText(words(800));
  await expect.poll(tooltip).toMatch(/Saving changes each request by \+\d+/);
  await editor.gauge.click();
  await expect.poll(resident).not.toBe(before);
});

// One window on a repository that publishes skills and is a monorepo too.
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { monorepoFiles, shopFiles } from '../support/publishing.mjs';
import { Sandbox } from '../support/sandbox.mjs';
import { Editor } from './editor.mjs';

const box = new Sandbox({
  ...shopFiles(),
  ...monorepoFiles(),
  'context-budget.json': { version: 1, hosts: ['claude-code'] },
  '.vscode/settings.json': { 'contextBudget.followOpenFile': true },
});
let editor;
beforeAll(async () => {
  editor = await Editor.open(box);
});
afterAll(() => editor.close());

const gauge = () => editor.gauge.innerText();

test('typing in a published skill moves the gauge, and it has a lens and diagnostics', async () => {
  await editor.openFile('skills/prune/SKILL.md', 3, 14);
  await expect.poll(gauge).toMatch(/once installed: \d+ resident, \d+ on demand/);
  await editor.page.keyboard.type('Cuts hedges. ');
  await expect.poll(gauge).toMatch(/once installed: \d+ resident \(\+\d+\)/);
  await expect.poll(async () => String(await editor.lenses())).toMatch(/Once installed in Claude Code: ≈\d+ tokens/);
  await editor.page.keyboard.press('Control+End');
  await editor.page.keyboard.insertText('See [the shears](shears.md).');
  await editor.command('View: Focus Problems');
  await editor.page
    .getByText('“garden:prune” links to what is not there once it is installed: “shears.md”')
    .first()
    .waitFor();
});

test('the gauge follows the open file’s folder', async () => {
  await editor.openFile('packages/web/src/page.txt');
  await expect.poll(gauge).toMatch(/web · ≈1\.\dk/);
  await editor.openFile('packages/plain/index.txt');
  await expect.poll(gauge).not.toMatch(/web/);
});

test('the panel offers the package, and lists the folders', async () => {
  await editor.gauge.click();
  await editor.panel.getByRole('button', { name: 'See what installing costs' }).click();
  await editor.panel.getByText('garden', { exact: true }).click();
  await expect.poll(() => editor.panel.getByRole('row', { name: /^Codex/ }).innerText()).toMatch(/Copied skills\s+\d+/);
  await editor.tab('Folders');
  const names = () => editor.panel.getByRole('rowheader').allInnerTexts();
  await expect.poll(names).toEqual(['packages/web', 'packages/api', path.basename(box.root)]);
  await editor.panel.getByText('packages/api').click();
  await expect.poll(gauge).toMatch(/api · /);
});

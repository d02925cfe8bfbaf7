import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { words } from '../support/transcripts.mjs';
import { Editor, exampleSandbox } from './editor.mjs';

const box = exampleSandbox();
box.write({ 'CLAUDE.md': `# Shop\n\nBe brief.\n\n## Releasing\n${words(400)}\n` });
fs.rmSync(box.path('.claude/rules'), { recursive: true });
let editor;
beforeAll(async () => {
  await box.cli('scan', '--probe');
  editor = await Editor.open(box);
});
afterAll(() => editor.close());

const resident = async () => (await box.cliJson('scan')).totals.resident;

test('fit to budget shows its steps, leaves a section to the user, lets a step be unticked, and applies and undoes as one', async () => {
  const before = box.snapshot();
  await editor.command('Context Budget: Open Panel');
  await editor.tab('Fixes');
  await editor.panel.getByRole('textbox', { name: 'Resident tokens from your set-up' }).fill('1,000');
  await editor.press('Fit to budget');
  await editor.panel.getByText('against a target of 1,000.').waitFor();
  await editor.press('Cancel');
  await editor.panel.getByRole('textbox', { name: 'Resident tokens from your set-up' }).fill('100');
  await editor.press('Fit to budget');
  const steps = editor.panel.getByRole('region', { name: 'Steps' });
  expect(await steps.innerText()).toMatch(/Remove duplicate server[^]*skills to pointers[^]*Releasing/);
  await editor.panel.locator('summary', { hasText: 'find-skill/SKILL.md' }).waitFor();
  const section = steps.getByRole('checkbox', { name: 'Releasing' });
  const movedText = editor.panel.locator('summary', { hasText: 'releasing/SKILL.md' });
  expect(await steps.innerText()).toContain('The agent will no longer see a rule that moves');
  expect({ isTicked: await section.isChecked(), moves: await movedText.count() }).toEqual({
    isTicked: false,
    moves: 0,
  });
  await section.click();
  await movedText.waitFor();
  await steps.getByRole('checkbox', { name: 'skills to pointers' }).click();
  await editor.panel.locator('summary', { hasText: 'find-skill/SKILL.md' }).waitFor({ state: 'detached' });
  const promised = Number(/→ ([\d,]+)/.exec(await editor.panel.locator('.effects').innerText())[1].replaceAll(',', ''));
  await editor.press('Apply');
  const undo = editor.notification('Fit to a budget').getByRole('button', { name: 'Undo' });
  await undo.hover();
  expect([await resident(), box.has('.claude/skills/find-skill')]).toEqual([promised, false]);
  await undo.click();
  await expect.poll(() => box.snapshot()).toEqual(before);
});

test('ticking a tool off moves the total, and writes the host’s own switch', async () => {
  await editor.tab('Servers');
  await expect.poll(() => editor.panel.getByText('Choose tools').count()).toBe(4);
  await editor.panel.getByText('Choose tools').first().click();
  await editor.panel.getByRole('checkbox', { name: 'browser_drag' }).first().click();
  await expect
    .poll(() => editor.panel.locator('.pending').innerText())
    .toMatch(/1 tool off: ≈[\d,]+ → [\d,]+ resident/);
  await editor.press('Preview fix');
  await editor.press('Apply');
  await expect.poll(() => JSON.stringify(box.snapshot('.claude'))).toContain('mcp__playwright__browser_drag');
});

test('a tool that is off keeps a row, which switches it on again', async () => {
  await editor.tab('Budget');
  await editor.bucket('Resident').getByText('Switched off or moved').click();
  await editor.bucket('Resident').getByText('playwright/browser_drag').click();
  await editor.press('Switch on');
  await editor.press('Apply');
  await expect.poll(() => JSON.stringify(box.snapshot('.claude'))).not.toContain('browser_drag');
});

test('the host’s own parts are ticked off from a list that says what is lost', async () => {
  const before = await resident();
  await editor.fix('Switch off parts of the host');
  const row = editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'scripted workflows' });
  await row.click();
  await editor.page.keyboard.press('Enter');
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'In this project' }).click();
  await editor.press('Apply');
  await expect.poll(() => JSON.stringify(box.snapshot('.claude'))).toContain('disableWorkflows');
  expect(await resident()).toBeLessThan(before - 1000);
});

test('the Transient bucket offers a hook that shortens results, and the Changes tab removes it', async () => {
  await editor.tab('Budget');
  await editor.bucket('Transient').getByText('Shorten large results').click();
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'For me, in this project' }).click();
  await editor.press('Apply');
  await expect.poll(() => box.read('.claude/settings.local.json')).toContain('PostToolUse');
  await editor.tab('Changes');
  await editor.panel.getByText('has been shortened yet').waitFor();
  await editor.press('Revert: Added the hook');
  await editor.press('Apply');
  await expect.poll(() => box.read('.claude/settings.local.json')).not.toContain('PostToolUse');
});

test('a section’s CodeLens gives its cost and moves it to a skill', async () => {
  await editor.command('View: Close All Editors');
  await editor.openFile('CLAUDE.md');
  await editor.page.locator('.codelens-decoration a', { hasText: /tokens\sin\severy\srequest/ }).click();
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'To a skill' }).click();
  await editor.press('Apply');
  await expect.poll(() => box.read('CLAUDE.md')).toBe('# Shop\n\nBe brief.\n');
  expect(box.has('.claude/skills/releasing/SKILL.md')).toBe(true);
});

test('the Undo button on a notification takes back its own fix, and not a newer one', async () => {
  await box.cli('fix', '--apply', 'remove-duplicates', '--write');
  const undo = editor.notification('Move “Releasing”').getByRole('button', { name: 'Undo' });
  await editor.command('Notifications: Show Notifications');
  await undo.click();
  await expect.poll(() => box.read('CLAUDE.md')).toContain('## Releasing');
  expect(Object.keys(box.json('.mcp.json').mcpServers)).not.toContain('notes');
});

test('a finding’s rule opens its page, and a code action ignores the finding', async () => {
  await editor.command('Notifications: Clear All Notifications');
  await editor.command('View: Close All Editors');
  await editor.openFile('.mcp.json', 9, 8);
  await editor.quickFix('Ignore this (overlapping-servers)');
  await expect.poll(() => box.read('context-budget.json')).toContain('overlapping-servers');
  expect((await box.cliJson('scan')).findings.map(({ rule }) => rule)).not.toContain('overlapping-servers');
  await editor.command('Context Budget: Open Panel');
  await editor.tab('Fixes');
  await editor.panel.getByText('skill-listing', { exact: true }).click();
  await editor.page.locator('.tab', { hasText: 'Preview skill-listing.md' }).waitFor();
});

// One window, used from the first look to the last fix. Each test starts where the one before ended.
import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { skill } from '../support/sandbox.mjs';
import { claudeFile, lines, words } from '../support/transcripts.mjs';
import { Editor, exampleSandbox } from './editor.mjs';

const box = exampleSandbox();
let editor;
beforeAll(async () => {
  editor = await Editor.open(box);
});
afterAll(() => editor.close());

const gaugeText = () => editor.gauge.innerText();
const textOf = (bucket) => () => editor.bucket(bucket).innerText();

test('the gauge opens the panel, which says what it does not know', async () => {
  expect(await editor.gauge.getAttribute('aria-label')).toMatch(/^Context Budget: .*incomplete/);
  await editor.gauge.click();
  await expect.poll(textOf('Resident')).toMatch(/CLAUDE\.md[^]*12 skills[^]*playwright\s+not measured/);
  expect(await editor.panel.getByRole('status').innerText()).toContain('incomplete: 4 servers');
  expect(await textOf('Transient')()).toContain('No transcript yet');
});

test('measuring asks first, then lists the tools of real servers', async () => {
  await editor.press('Measure 4 servers');
  expect(await editor.dialog.innerText()).toContain('npx -y @playwright/mcp@0.0.86 --extension');
  await editor.dialog.getByRole('button', { name: 'Cancel' }).click();
  expect(box.has('~/.cache/context-budget')).toBe(false);
  await editor.press('Measure 4 servers');
  await editor.dialog.getByRole('button', { name: 'Start and Measure' }).click();
  await editor.panel.getByRole('button', { name: 'Measure again' }).waitFor();
  await expect.poll(textOf('On demand')).toMatch(/playwright-extension\s+\d\.\dk/);
  expect(await editor.panel.getByRole('status').innerText()).toBe('');
});

test('the panel follows new files, deletions and a growing transcript', async () => {
  box.write({ '.claude/skills/extra/SKILL.md': skill('extra', 'One more.') });
  await expect.poll(textOf('Resident')).toContain('13 skills');
  fs.rmSync(box.path('.claude/skills/extra'), { recursive: true });
  await expect.poll(textOf('Resident')).toContain('12 skills');
  box.write({ [claudeFile(box, 'live')]: lines({ type: 'user', message: { content: words(40) } }) });
  await expect.poll(textOf('Transient')).toContain('Messages');
  fs.appendFileSync(
    box.path(claudeFile(box, 'live')),
    lines({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'a', content: words(5000) }] } }),
  );
  await expect.poll(textOf('Transient')).toMatch(/Tool results\s+\d\.?\d?k/);
});

test('appending to a transcript moves the chart and the gauge, and leaves the focus where it is', async () => {
  const reply = (id, input) =>
    lines({
      type: 'assistant',
      message: { id, model: 'claude-opus-5-6', content: [], usage: { input_tokens: input, output_tokens: 0 } },
    });
  const reading = () => editor.panel.getByRole('slider').getAttribute('aria-valuetext');
  fs.appendFileSync(box.path(claudeFile(box, 'live')), reply('first', 30_000));
  await editor.tab('Conversation');
  await expect.poll(reading).toContain('Request 1 of 1: 30,000 tokens');
  await expect.poll(gaugeText).toContain('live 30k of 1M');
  const picker = editor.panel.getByRole('combobox', { name: 'Conversation' });
  await picker.press('ArrowDown');
  await expect.poll(() => picker.locator('.selected-value').innerText()).toContain('1 request,');
  fs.appendFileSync(box.path(claudeFile(box, 'live')), reply('second', 45_000));
  await expect.poll(reading).toContain('Request 2 of 2: 45,000 tokens');
  await expect.poll(gaugeText).toContain('live 45k of 1M');
  await expect.poll(() => picker.locator('.selected-value').innerText()).toContain('2 requests,');
  expect(await picker.evaluate((element) => element === document.activeElement)).toBe(true);
  fs.appendFileSync(box.path(claudeFile(box, 'live')), lines({ type: 'system', subtype: 'compact_boundary' }));
  await expect.poll(gaugeText).toMatch(/live ≈2\d(\.\d)?k of 1M/);
});

test('conversations can be paired, and a ticked fix lowers what a task costs for as long as it is offered', async () => {
  box.write({ [claudeFile(box, 'second')]: lines({ type: 'user', message: { content: words(100) } }) });
  await editor.press('Add pair');
  await expect
    .poll(() => editor.panel.getByRole('region', { name: 'Mean growth' }).innerText())
    .toContain('Too few runs');
  await editor.tab('Fixes');
  const summary = () => editor.panel.locator('.cost').getByRole('status').innerText();
  await editor.panel.getByRole('checkbox', { name: 'Convert 12 skills' }).click();
  await expect.poll(summary).toMatch(/^[\d.]+% less\.\s*$/);
  await editor.panel.getByRole('textbox', { name: 'Price a million' }).fill('5');
  await expect.poll(summary).toContain('At your price');
  const discount = editor.panel.getByRole('textbox', { name: 'Cache discount' });
  const undiscounted = await summary();
  await discount.fill('ninety');
  await editor.panel.getByText('Type a number from 0 to 100.').waitFor();
  await discount.fill('90%');
  await editor.tab('Budget');
  await editor.tab('Fixes');
  await expect.poll(() => discount.inputValue()).toBe('90%');
  await expect.poll(summary).toContain('At your price');
  expect(await summary()).not.toBe(undiscounted);
  box.write({ '.vscode/settings.json': { 'contextBudget.rules': { 'skill-listing': { severity: 'off' } } } });
  await expect.poll(summary).toMatch(/^At your price/);
  box.write({ '.vscode/settings.json': {} });
  await editor.panel.getByRole('checkbox', { name: 'Convert 12 skills', checked: false }).waitFor();
});

test('the Hosts tab sets every host between the ceiling and the floor', async () => {
  await editor.tab('Hosts');
  await expect
    .poll(() => editor.panel.getByRole('tabpanel').innerText())
    .toMatch(/Everything loaded[^]*Claude Code[^]*Cursor[^]*unknown[^]*Names only/);
  await editor.tab('Budget');
});

test('a filtered row opens its source line, where a CodeLens gives the server’s cost', async () => {
  await editor.panel.getByRole('textbox', { name: 'Filter' }).fill('extension browser_click');
  await expect.poll(textOf('Resident')).not.toContain('CLAUDE.md');
  await editor.bucket('Resident').getByText('browser_click').click();
  await editor.page.getByText('Ln 7, Col 1').waitFor();
  await expect.poll(() => editor.lenses()).toMatch(/25 tools · ≈[\d,]+ tokens resident/);
  await editor.command('View: Close All Editors');
});

test('the duplicate’s quick fix has a preview, keeps its promise, and can be undone', async () => {
  const original = box.read('.mcp.json');
  const before = (await box.cliJson('scan')).totals.resident;
  await editor.openFile('.mcp.json', 16, 8);
  const title = await (await editor.quickFixes()).first().innerText();
  await editor.page.keyboard.press('Escape');
  expect(title).toMatch(/^Remove duplicate server “notes” \(saves ≈\d+ tokens, safe\)/);
  await editor.quickFix('Remove duplicate server “notes”');
  expect(await editor.panel.locator('.diff').innerText()).toMatch(/^- +"notes"/m);
  expect(box.read('.mcp.json')).toBe(original);
  await editor.press('Apply');
  await expect
    .poll(() => Object.keys(box.json('.mcp.json').mcpServers))
    .toEqual(['playwright', 'playwright-extension', 'memory']);
  expect(before - (await box.cliJson('scan')).totals.resident).toBe(Number(/saves ≈(\d+)/.exec(title)[1]));
  await editor.notification('Remove duplicate server').getByRole('button', { name: 'Undo' }).click();
  await expect.poll(() => box.read('.mcp.json')).toBe(original);
});

test('either of two overlapping servers can be kept, with unsaved changes in the file', async () => {
  await expect.poll(async () => (await editor.lenses()).match(/tools/g)).toHaveLength(4);
  await editor.openFile('.mcp.json', 1, 2);
  await editor.page.keyboard.type('  ');
  await editor.openFile('.mcp.json', 8, 8);
  await editor.quickFix('Keep “playwright-extension” and remove “playwright”');
  await editor.press('Apply');
  await expect.poll(() => box.read('.mcp.json')).toMatch(/^\{ {2}\n {2}"mcpServers": \{\n {4}"playwright-extension"/);
});

test('the gauge counts a skill on every keystroke, unsaved', async () => {
  const file = '.claude/skills/flaky-tests/SKILL.md';
  const saved = box.read(file);
  await editor.openFile(file, 3, 999);
  await expect.poll(gaugeText).toMatch(/this file: \d+ resident, \d+ on demand$/);
  await editor.page.keyboard.type(' Also for slow tests');
  await expect.poll(gaugeText).toMatch(/\d+ resident \(\+\d+\), \d+ on demand$/);
  expect(box.read(file)).toBe(saved);
  await editor.gauge.hover();
  await expect
    .poll(() => editor.page.locator('.monaco-hover').last().innerText())
    .toMatch(/Resident[^]*On demand[^]*Transient/);
  await editor.page.keyboard.press('Control+S');
  await expect.poll(gaugeText).toMatch(/\d+ resident, \d+ on demand$/);
});

test('the gauge changes colour past the budget', async () => {
  const isWarning = async () => (await editor.gauge.getAttribute('class')).includes('warning-kind');
  expect(await isWarning()).toBe(true);
  box.write({ '.vscode/settings.json': { 'contextBudget.budget': 50_000 } });
  await expect.poll(isWarning).toBe(false);
  box.write({ '.vscode/settings.json': { 'contextBudget.budget': 500 } });
  await expect.poll(isWarning).toBe(true);
});

test('skills convert to pointers from a SKILL.md, the index stays fresh, and the palette restores them', async () => {
  const index = '.claude/skills/find-skill/index.tsv';
  await editor.openFile('.claude/skills/page-speed/SKILL.md', 3, 999);
  await editor.quickFix('Convert 12 skills to pointers');
  await editor.panel.getByText('has to think of looking').waitFor();
  await editor.press('Apply');
  await expect.poll(gaugeText).toContain('this file: 0 resident');
  box.write({ '.claude/skills/translations/SKILL.md': skill('translations', 'Now about orchids.') });
  await expect.poll(() => box.read(index)).toContain('Now about orchids.');

  await editor.fix('Restore skills');
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await editor.press('Apply');
  await expect.poll(() => box.has(index) || box.has('.claude/settings.json')).toBe(false);
});

test('a captured request opens in a panel of its own', async () => {
  box.write({
    'request.json': {
      model: 'gpt-5-of-our-own',
      messages: [
        { role: 'system', content: words(700) },
        { role: 'user', content: 'hello' },
      ],
    },
  });
  await editor.command('View: Close All Editors');
  await editor.command('Context Budget: Inspect a Captured Request');
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'request.json' }).click();
  await expect.poll(textOf('Resident')).toMatch(/System prompt\s+700/);
  const meters = await editor.panel.getByRole('region', { name: 'Summary' }).innerText();
  expect(meters).toContain('The window is unknown');
  expect(meters).not.toMatch(/%|Free/);
});

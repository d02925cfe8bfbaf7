// One window, from Restricted Mode to no folder. Each test starts where the one before ended.
import axe from 'axe-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox, skill, tools } from '../support/sandbox.mjs';
import { read, writeConversation } from '../support/transcripts.mjs';
import { Editor } from './editor.mjs';

const MARKUP = '<img src=x onerror=alert(1)>[go](command:workbench.action.quit)';
const NAME = `${MARKUP}\u001b[31m\u202e`;
const SHOWN = `${MARKUP}\uFFFD[31m\uFFFD`;
const THEMES = {
  'vscode-dark': 'Default Dark Modern',
  'vscode-light': 'Default Light Modern',
  'vscode-high-contrast': 'Default High Contrast',
  'vscode-high-contrast-light': 'Default High Contrast Light',
};
/** Each tab, with something that is there only once it has all its answers. */
const TABS = {
  Budget: '.tree',
  Largest: '.largest table',
  Treemap: '.tile',
  Fixes: '.cost',
  Servers: '.server',
  Conversation: '.chart',
  Use: '.use table',
  Hosts: '.measure',
};

const box = new Sandbox({ 'CLAUDE.md': 'Be brief.' });
const depot = box.server({
  tools: [...tools(8, 'count'), { name: NAME, description: NAME, inputSchema: { type: 'object' } }],
});
box.write({
  'broken.js': 'console.error("No licence key."); process.exit(3);',
  '.mcp.json': {
    mcpServers: {
      [NAME]: depot,
      again: depot,
      broken: { command: process.execPath, args: [box.path('broken.js')] },
      slow: box.server({ fault: 'hang' }),
    },
  },
  ...Object.fromEntries(
    Array.from({ length: 120 }, (_, index) => [
      `.claude/skills/s${index}/SKILL.md`,
      skill(`s${index}`, JSON.stringify(`${NAME} ${'more '.repeat(index % 9)}`)),
    ]),
  ),
});
writeConversation(box, 'first', [read('a.ts', 900)], { prompt: NAME });
writeConversation(box, 'second', [read('a.ts', 900), { tool: NAME, result: 400, thinking: 50 }], { prompt: NAME });

let editor;
beforeAll(async () => {
  editor = await Editor.open(box, { trusted: false });
  await editor.page.keyboard.press('Control+B');
  await editor.gauge.click();
  await editor.bucket('Resident').waitFor();
  // Notes what the extension sends, and keeps it from the panel while an earlier state is drawn.
  await inPanel(() =>
    addEventListener(
      'message',
      (event) => {
        if (!event.isTrusted) return;
        if (!event.data.busy) globalThis.lastState = event.data;
        if (globalThis.isHeld) event.stopImmediatePropagation();
      },
      true,
    ),
  );
});
afterAll(() => editor.close());

const inPanel = (run, argument?) => editor.panel.locator('body').evaluate(run, argument);
const textOf = (selector) => () => editor.panel.locator(selector).innerText();
const keys = async (...names) => {
  for (const name of names) await editor.page.keyboard.press(name);
};
const focused = () =>
  inPanel(() =>
    document.activeElement === document.body
      ? ''
      : (document.activeElement.ariaLabel ?? document.activeElement.textContent),
  );

async function openTab(name) {
  await editor.tab(name);
  await editor.panel.locator(TABS[name]).first().waitFor();
}

async function tabTo(label) {
  for (let presses = 0; presses < 30 && !label.test(await focused()); presses++) await keys('Tab');
  expect(await focused()).toMatch(label);
}

/**
 * What the extension sent in each state, to draw again in every theme.
 * These first ones cannot be held still in this window.
 */
const states = {
  loading: {},
  'no folder': { hasNoFolder: true },
  failed: { failure: 'The budget could not be computed.' },
};

async function keep(name) {
  states[name] = await inPanel(() => globalThis.lastState);
}

async function inEveryView(check) {
  for (const tab of Object.keys(TABS)) {
    await openTab(tab);
    await check(tab);
  }
  await openTab('Budget');
  await editor.press('Preview fix');
  await editor.panel.locator('.diff').first().waitFor();
  await check('preview');
  await editor.press('Cancel');
  await editor.bucket('Resident').waitFor();
  const draw = (state?) =>
    inPanel((_, data) => {
      globalThis.isHeld = data !== undefined;
      dispatchEvent(new MessageEvent('message', { data: data ?? globalThis.lastState }));
    }, state);
  for (const [name, state] of Object.entries(states)) {
    await draw(state);
    await check(name);
  }
  await draw();
  await draw({ busy: 'report' });
  await editor.panel.locator('main[aria-busy]').waitFor();
  await check('busy');
  await draw({ busy: 'nothing' });
  await draw();
}

test('Restricted Mode leads to trust, measuring shows its progress, and a failed server says why', async () => {
  await openTab('Servers');
  await openTab('Budget');
  await keep('restricted');
  await editor.press('Manage trust');
  await editor.page
    .locator('.workspace-trust-editor')
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await editor.page.locator('.workspace-trust-editor.trusted').waitFor();
  await editor.page
    .locator('.monaco-modal-editor-block')
    .getByRole('button', { name: /^Close/ })
    .first()
    .click();
  await editor.panel.getByText('Restricted Mode').waitFor({ state: 'detached' });
  await editor.press('Measure 4 servers');
  await editor.dialog.getByRole('button', { name: 'Start and Measure' }).click();
  await expect.poll(textOf('.notices')).toMatch(/Measuring “slow”… 3 of 4 done/);
  await keep('measuring');
  await editor.press('Cancel measuring');
  await expect.poll(textOf('.notices')).toContain('“broken” failed.');
  await editor.press('See why');
  expect(await textOf('.failure')()).toContain('No licence key.');
});

test('a host with nothing set up points to the one that has', async () => {
  await openTab('Hosts');
  await editor.press(/^Gemini CLI/);
  await editor.tab('Budget');
  await expect.poll(textOf('[role=tabpanel]')).toContain('Nothing is set up for Gemini CLI');
  await keep('unconfigured');
  const host = editor.panel.getByRole('combobox', { name: 'Host' }).locator('.selected-value');
  await expect.poll(() => host.innerText()).toBe('Gemini CLI');
  await editor.press('Switch to Claude Code');
  await editor.bucket('Resident').waitFor();
  await expect.poll(() => host.innerText()).toBe('Claude Code');
});

test('markup, command links and control characters stay text in every tab', async () => {
  for (const tab of Object.keys(TABS)) {
    await openTab(tab);
    const text = await textOf('[role=tabpanel]')();
    expect(text.includes(SHOWN), tab).toBe(tab !== 'Hosts');
    const tooltips = await editor.panel
      .locator('[title]')
      .evaluateAll((elements) => elements.map(({ title }) => title));
    expect([text, ...tooltips].join(), tab).not.toMatch(/(?![\t\n])[\p{Cc}\p{Bidi_Control}]/u);
    expect(await editor.panel.locator('img, a').count(), tab).toBe(0);
  }
});

test('rows and columns sort both ways, and the end of a long list is a key away', async () => {
  await openTab('Budget');
  const bucket = editor.bucket('Resident');
  const top = () => bucket.locator('.row .label').first().innerText();
  expect(await top()).toBe('Claude Code itself');
  await editor.panel.getByRole('textbox', { name: 'Filter' }).fill('SKILL.md');
  await bucket.getByRole('button', { name: 'Sort by name' }).click();
  await bucket.getByRole('button', { name: 'A to Z' }).click();
  await expect
    .poll(async () => (await bucket.locator('.row .label').allInnerTexts()).slice(0, 3))
    .toEqual(['120 skills', 's119', 's118']);
  expect(await bucket.getByRole('treeitem').count()).toBeLessThan(50);
  await bucket.getByRole('tree').press('End');
  await expect.poll(() => bucket.getByRole('treeitem', { selected: true }).innerText()).toMatch(/^s0\s/);
  await editor.panel.getByRole('textbox', { name: 'Filter' }).fill('');

  await openTab('Use');
  const table = editor.panel.getByRole('region', { name: 'Skills' });
  for (const [direction, first] of [
    ['ascending', 's0'],
    ['descending', 's119'],
  ]) {
    await table.getByRole('button', { name: 'Name' }).click();
    await expect
      .poll(() => table.getByRole('columnheader', { name: 'Name' }).getAttribute('aria-sort'))
      .toBe(direction);
    expect(await table.getByRole('rowheader').first().innerText()).toBe(first);
  }
});

test('Largest ranks single items across servers and skills, and narrows to one kind', async () => {
  await openTab('Largest');
  const table = editor.panel.getByRole('region', { name: 'Largest items' });
  const resident = (await table.locator('tbody td:nth-child(2)').allInnerTexts()).map((text) =>
    Number(text.replace(/\D/g, '')),
  );
  expect(resident).toHaveLength(25);
  expect(resident).toEqual(resident.toSorted((a, b) => b - a));
  const kind = editor.panel.getByRole('combobox', { name: 'Kind of item' });
  await kind.press('ArrowDown');
  await expect.poll(() => table.getByRole('rowheader').count()).toBe(18);
  expect((await table.getByRole('rowheader').allInnerTexts()).filter((text) => text.endsWith('again'))).toHaveLength(9);
  await kind.press('ArrowUp');
  await expect.poll(() => table.getByRole('rowheader').count()).toBe(25);
});

test('a scrolled list reuses its rows, is read in order, and keeps the selected row', async () => {
  await openTab('Budget');
  await editor.panel.getByRole('textbox', { name: 'Filter' }).fill('SKILL.md');
  const tree = editor.bucket('On demand').getByRole('tree');
  await tree.press('Home');
  await keys('ArrowDown');
  const selected = await tree.getByRole('treeitem', { selected: true, level: 2 }).elementHandle();
  const [name, reused] = [await selected.innerText(), await tree.getByRole('treeitem').nth(5).elementHandle()];
  await tree.evaluate((list) => (list.scrollTop = 60 * 24));
  const places = () =>
    tree.evaluate((list) =>
      list
        .getAttribute('aria-owns')
        .split(' ')
        .map((id) => document.getElementById(id))
        .map((row) => [Number(row.ariaPosInSet), row.offsetTop / row.offsetHeight]),
    );
  await expect
    .poll(places)
    .toEqual([1, ...Array.from({ length: 42 }, (_, at) => 52 + at)].map((place) => [place, place]));
  expect([
    await selected.innerText(),
    await selected.getAttribute('aria-selected'),
    await reused.evaluate((row) => row.isConnected),
  ]).toEqual([name, 'true', true]);
  await editor.panel.getByRole('textbox', { name: 'Filter' }).fill('');
});

test('the treemap zooms and moves by keyboard, follows the filter, and opens a source', async () => {
  await openTab('Treemap');
  expect(await editor.panel.locator('.map > .tile').first().locator('.tile').first().innerText()).toContain(
    '120 skills',
  );
  await tabTo(/^Resident: /);
  await keys('ArrowRight');
  await expect.poll(focused).toMatch(/^On demand: /);
  await keys('ArrowLeft', 'Enter', 'Enter');
  await expect.poll(textOf('nav')).toMatch(/Everything\s+Resident\s+120 skills/);
  expect(await editor.panel.locator('.map > .tile').count()).toBeLessThan(50);
  await keys('Backspace');
  await expect.poll(focused).toMatch(/^120 skills: /);
  await editor.panel.getByRole('textbox', { name: 'Filter' }).fill('CLAUDE.md');
  await expect.poll(() => editor.panel.locator('.map > .tile').count()).toBe(1);
  await editor.press(/^CLAUDE\.md: /);
  await editor.page.locator('.editor-group-container.active .tab.active', { hasText: 'CLAUDE.md' }).waitFor();
  await editor.command('View: Close Editor');
  await editor.panel.getByRole('textbox', { name: 'Filter' }).fill('');
  await editor.panel.locator('.map > .tile').first().press('Escape');
  await expect.poll(textOf('nav')).not.toContain('Resident');
});

test('nothing slides for a user who asks for less motion', async () => {
  await openTab('Conversation');
  const sliding = () =>
    inPanel(
      (body) =>
        [...body.querySelectorAll('*')].filter((element) => getComputedStyle(element).transitionDuration !== '0s')
          .length,
    );
  expect(await sliding()).toBeGreaterThan(0);
  await editor.page.emulateMedia({ reducedMotion: 'reduce' });
  await expect.poll(sliding).toBe(0);
  await editor.page.emulateMedia({ reducedMotion: null });
});

test('nothing scrolls sideways at 320 px', async () => {
  const { width, height } = editor.page.viewportSize();
  const frame = width - (await inPanel(() => innerWidth));
  await editor.page.setViewportSize({ width: 320 + frame, height });
  await expect.poll(() => inPanel(() => innerWidth)).toBe(320);
  await inEveryView(async (view) =>
    expect
      .soft(await inPanel(() => document.documentElement.scrollWidth - document.documentElement.clientWidth), view)
      .toBe(0),
  );
  await editor.page.setViewportSize({ width, height });
});

test.each(Object.entries(THEMES))('axe finds nothing serious in %s', async (kind, theme) => {
  box.write({ '.vscode/settings.json': { 'workbench.colorTheme': theme } });
  await expect.poll(() => inPanel((body) => body.dataset.vscodeThemeKind)).toBe(kind);
  await (await (await editor.panel.locator('body').elementHandle()).ownerFrame()).evaluate(axe.source);
  await inEveryView(async (view) => {
    const { violations } = await inPanel(() => globalThis.axe.run({ resultTypes: ['violations'] }));
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect
      .soft(
        serious.map(({ id, nodes: [{ target, failureSummary }] }) => `${id} at ${target}: ${failureSummary}`),
        view,
      )
      .toEqual([]);
  });
});

test('a preview opens at its top, however far the list was scrolled', async () => {
  const { width, height } = editor.page.viewportSize();
  await editor.page.setViewportSize({ width, height: 400 });
  await openTab('Fixes');
  await editor.press('Preview fix: Convert');
  await editor.panel.locator('.diff[open]').first().waitFor();
  await expect.poll(() => inPanel(() => scrollY)).toBe(0);
  await editor.press('Cancel');
  await editor.page.setViewportSize({ width, height });
  await openTab('Budget');
});

test('a fix is found, previewed, cancelled and applied by keyboard alone', async () => {
  await editor.panel.getByRole('tab', { name: 'Budget' }).focus();
  await keys('ArrowRight');
  await editor.panel.locator(TABS.Fixes).waitFor();
  await tabTo(/Preview fix: Remove duplicate/);
  await keys('Enter');
  await expect.poll(focused).toMatch(/^Remove duplicate/);
  await keys('Escape');
  await expect.poll(focused).toMatch(/Preview fix: Remove duplicate/);
  await keys('Enter');
  await expect.poll(focused).toMatch(/^Remove duplicate/);
  await tabTo(/^Apply/);
  await keys('Enter');
  await expect.poll(() => Object.keys(box.json('.mcp.json').mcpServers)).toEqual([NAME, 'broken', 'slow']);
});

test('a window with no folder offers to open one', async () => {
  await editor.page.goto(new URL('/?ew=true', editor.page.url()).href, { timeout: 120_000 });
  // With no gauge to wait for, the palette is asked until the extension's commands are in it.
  const row = editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'Context Budget: Open Panel' });
  await expect
    .poll(
      async () => {
        await keys('Escape', 'F1');
        await editor.page.keyboard.type('Budget: Open Panel');
        return row
          .first()
          .click({ timeout: 1500 })
          .then(() => true);
      },
      { timeout: 60_000 },
    )
    .toBe(true);
  await editor.press('Open folder');
  await expect.poll(() => editor.page.locator('.quick-input-title').innerText()).toBe('Open Folder');
});

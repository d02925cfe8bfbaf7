// These share one editor, since starting it takes longer than they do.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startProtectedServer } from '../support/protected-server.mjs';
import { writeRecordedConversation } from '../support/recorded-transcript.mjs';
import { Sandbox, skill, tools } from '../support/sandbox.mjs';
import { claudeFile, lines, words } from '../support/transcripts.mjs';
import { Editor } from './editor.mjs';

const box = new Sandbox();
const recorded = writeRecordedConversation(box);
let editor;
let vault;

beforeAll(async () => {
  // code-server sends a link to 127.0.0.1 through its own proxy, and drops the path. Browsers take this for loopback too.
  vault = await startProtectedServer({ pageHost: 'vault.localhost' });
  const reply = { id: 'reply', model: 'claude-opus-5-6', content: [], usage: { input_tokens: 9000, output_tokens: 1 } };
  const asking = (content) => ({ type: 'user', message: { content } });
  box.write({
    '.mcp.json': { mcpServers: { vault: { type: 'http', url: vault.url }, depot: box.server({}) } },
    '.claude/settings.local.json': { enableAllProjectMcpServers: true },
    '.claude/skills/tally/SKILL.md': skill('tally', 'Counts stock.'),
    'saved/depot.json': { tools: tools(5, 'count') },
    'saved/wrong.json': { name: 'a package' },
    [claudeFile(box, 'terse')]: lines(asking('Count it · briefly'), { type: 'assistant', message: reply }),
    [claudeFile(box, 'wordy')]: lines(asking(`Count it slowly${words(200)}`)),
    [claudeFile(box, 'empty')]: lines(asking('')),
  });
  editor = await Editor.open(box);
  await editor.command('Context Budget: Open Panel');
});
afterAll(async () => {
  await editor.close();
  await vault.close();
});

const textOf = (selector, hasText) => () => editor.panel.locator(selector, { hasText }).first().innerText();

async function choose(list, option) {
  await editor.panel.getByRole('combobox', { name: list, exact: true }).click();
  await editor.panel.getByRole('option', { name: option }).click();
}

describe('servers', () => {
  test('Sign in goes through the browser and lists the tools, and the token is shown nowhere', async () => {
    await editor.tab('Servers');
    await editor.press('Measure vault');
    await editor.dialog.getByRole('button', { name: 'Start and Measure' }).click();
    const [signInPage] = await Promise.all([
      editor.page.context().waitForEvent('page'),
      editor.press('Sign in to vault'),
    ]);
    await expect.poll(textOf('.server', 'vault')).toContain('3 tools');
    await signInPage.close();
    expect(vault.requests.find(({ path }) => path === '/authorize').headers['user-agent']).toContain('Chrome');
    const [token] = vault.accessTokens;
    expect((await editor.panel.locator('body').innerHTML()) + JSON.stringify(box.snapshot('~/'))).not.toContain(token);
  });

  test('measuring again needs no second sign-in', async () => {
    const listings = () => vault.requests.filter(({ headers }) => headers.authorization).length;
    const before = listings();
    await editor.press('Measure vault');
    await expect.poll(listings).toBeGreaterThan(before);
    await expect.poll(textOf('.server', 'vault')).toContain('3 tools');
    expect(vault.requests.filter(({ path }) => path === '/authorize')).toHaveLength(1);
  });

  test('Import tools… refuses another kind of file, and takes a saved list without starting the server', async () => {
    async function importFile(name) {
      await editor.press('Import the tools of depot');
      const dialog = editor.page.locator('.quick-input-widget', { hasText: 'The tools/list of “depot”' });
      // The dialog fills its box in once it has listed the first folder.
      await dialog.locator('.monaco-list-row').first().waitFor();
      await dialog.getByRole('textbox').fill(`${box.path('saved')}/`);
      await dialog.locator('.monaco-list-row', { hasText: name }).click();
    }
    await importFile('wrong.json');
    await editor.notification('wrong.json is not the result of tools/list').waitFor();
    await editor.command('Notifications: Clear All Notifications');
    await importFile('depot.json');
    await expect.poll(textOf('.server', 'depot')).toContain('5 tools');
    expect(box.serverLog()).toEqual([]);
  });
});

describe('conversations', () => {
  test('a real log shows its title, each request, the compaction and what its subagent was for', async () => {
    await editor.tab('Conversation');
    await choose('Conversation', /^Count the stock · Claude Code, 7 requests, [\d.]+k input, 1 subagent, /);
    await editor.panel.getByRole('heading', { name: 'Count the stock' }).waitFor();
    const chart = editor.panel.getByRole('slider');
    const readings = [];
    await chart.press('Home');
    for (const [index, { input }] of recorded.main.entries()) {
      await expect
        .poll(() => chart.getAttribute('aria-valuetext'))
        .toContain(`Request ${index + 1} of 7: ${input.toLocaleString('en')} tokens`);
      readings.push(await chart.getAttribute('aria-valuetext'));
      await chart.press('ArrowRight');
    }
    const requestsWith = (text) => readings.flatMap((reading, index) => (reading.includes(text) ? [index + 1] : []));
    expect(requestsWith('starts subagent scout (Read notes)')).toEqual([5]);
    expect(requestsWith('after a compaction')).toEqual([7]);
    const burned = recorded.subagent.reduce((tokens, { input, output }) => tokens + input + output, 0);
    expect(await editor.panel.getByRole('region', { name: 'Subagent ledger' }).innerText()).toMatch(
      new RegExp(`scout\\s+Read notes\\s+[\\d,]+\\s+${burned.toLocaleString('en')}\\s+2\\s`),
    );
  });

  test('the legend tells what the host did not log from what is zero', async () => {
    await choose('Conversation', /^Count it · briefly/);
    await expect
      .poll(textOf('.chart .legend'))
      .toMatch(/System prompt\s+not logged\s+Tool definitions\s+not logged[^]*Tool results\s+0/);
  });

  test('Compare leaves out a pair with an empty conversation, and warns of one that is used twice', async () => {
    async function addPair(after) {
      await choose('After', after);
      await editor.press('Add pair');
    }
    await choose('Before', /^Count the stock/);
    await addPair(/^Count it · briefly/);
    await addPair(/^(?!Count)/);
    await expect
      .poll(textOf('.pairs'))
      .toMatch(/Count the stock .*\s+→ Count it · briefly[^]*One of the two conversations is empty/);
    expect(await textOf('tfoot')()).toMatch(/^All\s+Too few runs\s+\S+%\s+1\s/);
    expect(await editor.panel.getByText('is in several pairs').count()).toBe(0);
    await addPair(/^Count it slowly/);
    await editor.panel.getByText('is in several pairs').waitFor();
    expect(await textOf('tfoot')()).toMatch(/^All\s+Too few runs\s+\S+%\s+2\s/);
  });

  test('prices are read as people type them, and outlast a switch of tabs and a reload, as the pairs do', async () => {
    const field = (name) => editor.panel.getByRole('textbox', { name });
    const priceBefore = async () => Number(/At your price: ([\d.]+)/.exec(await textOf('.cost [role=status]')())?.[1]);
    await editor.tab('Fixes');
    const inputTokens = async () => Number((await textOf('.cost tfoot td')()).replaceAll(',', ''));
    await field('Requests').fill('100');
    for (const [typed, perMillion] of [
      ['$3', 3],
      ['3,50', 3.5],
    ]) {
      await field('Price a million').fill(typed);
      await expect.poll(priceBefore).toBeCloseTo(((await inputTokens()) * perMillion) / 1e6, 1);
    }
    const undiscounted = await priceBefore();
    await field('Cache discount').fill('90%');
    await expect.poll(priceBefore).toBeLessThan(undiscounted / 5);
    const discounted = await priceBefore();
    expect(discounted).toBeGreaterThan(undiscounted / 10);

    async function expectAllKept() {
      await editor.tab('Conversation');
      await expect.poll(() => editor.panel.locator('.pairs li').count()).toBe(3);
      await expect.poll(textOf('tfoot')).toMatch(/^All\s+Too few runs\s+\S+%\s+2\s/);
      await editor.tab('Fixes');
      await expect.poll(priceBefore).toBe(discounted);
      expect(await field('Price a million').inputValue()).toBe('3,50');
    }
    await expectAllKept();
    await editor.gauge.focus();
    await Promise.all([editor.page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
    await editor.gauge.waitFor({ timeout: 120_000 });
    await expectAllKept();
  });
});

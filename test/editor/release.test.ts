import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Sandbox, tools } from '../support/sandbox.mjs';
import { Editor } from './editor.mjs';

const LINK = '[click](command:workbench.action.openSettings) $(bug)';

describe('a new user', () => {
  const box = new Sandbox();
  const twin = { ...box.server({ tools: tools(3) }), env: { API_TOKEN: 'hunter2-hunter2' } };
  box.write({ '.claude/settings.json': {}, '.mcp.json': { mcpServers: { depot: twin, [LINK]: twin } } });
  let editor;
  beforeAll(async () => (editor = await Editor.open(box)));
  afterAll(() => editor.close());

  test('is led from the walkthrough to the panel', async () => {
    await editor.command('Welcome: Open Walkthrough');
    await editor.page
      .locator('.quick-input-list .monaco-list-row', { hasText: 'Get Started with Context Budget' })
      .click();
    await expect.poll(() => editor.page.locator('.getting-started-step').count()).toBe(5);
    await editor.page.getByText('Open the panel', { exact: true }).click();
    await editor.page
      .frameLocator('iframe.webview')
      .last()
      .frameLocator('#active-frame')
      .getByRole('tab', { name: 'Budget' })
      .click();
    await editor.command('View: Close All Editors');
  });

  test('sees a link in a server’s name as text, in a hover and in a notification', async () => {
    await editor.openFile(
      '.mcp.json',
      box
        .read('.mcp.json')
        .split('\n')
        .findIndex((line) => line.includes(LINK)) + 1,
      8,
    );
    await editor.command('Show or Focus Hover');
    const hover = editor.page.locator('.monaco-hover', { hasText: '(command:workbench' });
    await hover.waitFor();
    expect(await hover.getByText('click', { exact: true }).count()).toBe(0);
    await editor.fix('Remove duplicate servers');
    await editor.press('Apply');
    const notification = editor.notification('(command:workbench');
    await notification.waitFor();
    expect(await notification.locator('.notification-list-item-message :is(a, .codicon)').count()).toBe(0);
  });

  test('finds what happened in the log, and no secret', async () => {
    await editor.command('Context Budget: Show Log');
    await expect.poll(() => editor.output()).toContain('Applied remove-duplicates');
    expect(await editor.output()).toContain('Server "depot"');
    expect(await editor.output()).not.toContain('hunter2');
  });
});

describe('in Simplified Chinese', () => {
  const box = new Sandbox();
  const twin = box.server({ tools: tools(3) });
  box.write({ '.claude/settings.json': {}, '.mcp.json': { mcpServers: { depot: twin, again: twin } } });
  let editor;
  beforeAll(async () => (editor = await Editor.open(box, { language: 'zh-cn' })));
  afterAll(() => editor.close());

  test('the commands, the CodeLenses, the panel and the findings are translated', async () => {
    await editor.openFile('.mcp.json');
    await expect.poll(() => editor.lenses()).toContain('测量');
    await editor.command('打开面板');
    await editor.bucket('常驻').waitFor();
    await editor.panel.getByText('是同一个服务器').first().waitFor();
    await editor.tab('修复');
    await editor.panel.locator('.cost').waitFor();
    expect(await editor.panel.locator('main').innerText()).not.toContain('。 ');
  });
});

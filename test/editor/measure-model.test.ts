import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox, tools } from '../support/sandbox.mjs';
import { installChatEditor } from './chat-editor.mjs';
import { Editor } from './editor.mjs';

const MODEL = 'Context Budget (measure only)';
/** With more than 48, VS Code would fold some into a group. */
const SERVER_TOOLS = 40;
/** The agent's first message loads its whole extension. */
const SLOW = { timeout: 120_000 };

// Without an account, Chat works once the user has a provider of their own in this file.
const box = new Sandbox({ '../editor/User/chatLanguageModels.json': [{ name: 'Own', vendor: 'context-budget' }] });
box.write({ '.vscode/mcp.json': { servers: { yard: box.server({ tools: tools(SERVER_TOOLS) }) } } });
let editor;
beforeAll(async () => {
  editor = await Editor.open(box, { prefix: installChatEditor(), settings: { 'chat.disableAIFeatures': false } });
  // Opening this list is what enables the agent for a user who is signed out.
  await editor.command('Chat: Manage Language Models');
  await editor.page.getByRole('button', { name: 'Add Models' }).waitFor(SLOW);
  await editor.page.keyboard.press('Escape');
}, 600_000);
afterAll(() => editor.close());

const picker = () => editor.page.locator('.model-picker-name');
const waiting = () => editor.notification('send any message');

/** By keyboard, since notifications and hovers lie over the picker. */
async function isInPicker() {
  await editor.page.mouse.move(0, 0);
  await picker().press('Enter');
  const list = editor.page.locator('.chat-model-picker-dropdown');
  const text = await list.innerText();
  await editor.page.keyboard.press('Escape');
  await list.waitFor({ state: 'hidden' });
  return text.includes(MODEL);
}

test('the Local agent’s request arrives, gets a short answer, and then the model is gone', async () => {
  await editor.command('Context Budget: Verify Against the Host');
  await editor.dialog.getByRole('button', { name: 'Start and Measure' }).click();
  await waiting().getByRole('link', { name: 'Open Chat' }).click();
  await waiting().waitFor({ state: 'hidden', ...SLOW });
  expect(await isInPicker()).toBe(true);
  await editor.page.locator('.interactive-input-editor').click();
  await editor.page.keyboard.type('Hello');
  await editor.page.keyboard.press('Enter');

  await editor.panel.getByRole('heading', { name: /^What VS Code Local .* really sent$/ }).waitFor(SLOW);
  const yard = await editor.panel.getByRole('row', { name: /^yard/ }).getByRole('cell').allInnerTexts();
  const [sent, predicted] = yard.map((cell) => Number(cell.replace(/\D/g, '')));
  expect(sent).toBeGreaterThan(SERVER_TOOLS * 40);
  expect(Math.abs(sent - predicted)).toBeLessThanOrEqual(0.02 * sent);
  const answer = editor.page.locator('.interactive-response');
  await expect.poll(() => answer.innerText()).toContain('Pick your usual model to go on.');
  await expect.poll(isInPicker, { timeout: 60_000, interval: 1000 }).toBe(false);
  expect(await answer.locator('.chat-notification-widget').count()).toBe(0);
  expect(box.serverLog().filter((line) => line.startsWith('call'))).toEqual([]);
});

test('cancelling takes the model away', async () => {
  await editor.command('Notifications: Clear All Notifications');
  await editor.command('Context Budget: Verify Against the Host');
  await waiting().waitFor();
  await expect.poll(isInPicker, { interval: 1000 }).toBe(true);
  // The model picker's hover can lie over the button.
  await waiting().getByRole('button', { name: 'Cancel' }).press('Enter');
  await expect.poll(isInPicker, { interval: 1000 }).toBe(false);
});

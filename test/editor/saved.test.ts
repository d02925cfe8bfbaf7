import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/chromium.mjs';
import { Sandbox } from '../support/sandbox.mjs';

test('a saved report names its workspace and date, and its controls follow the browser’s colour scheme', async () => {
  const box = new Sandbox({ 'CLAUDE.md': 'Be brief.' });
  const browser = await launchChromium(box);
  onTestFinished(() => browser.close().finally(() => box.remove()));
  await box.cli('scan', '--html', 'report.html');
  const page = await browser.newPage();
  await page.goto(pathToFileURL(box.path('report.html')).href);
  const heading = await page.getByRole('heading', { level: 1 }).innerText();
  expect(heading).toContain(`Context Budget: ${path.basename(box.root)}`);
  expect(heading).toContain(String(new Date().getFullYear()));
  await page.getByRole('tab', { name: 'Treemap' }).click();
  const coloursOf = (selector) =>
    page
      .locator(selector)
      .evaluate((element) => [getComputedStyle(element).color, getComputedStyle(element).backgroundColor]);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    for (const control of ['vscode-checkbox .control', 'vscode-text-field .root'])
      expect(await coloursOf(control), `${control}, ${colorScheme}`).toEqual(await coloursOf('body'));
  }
});

import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { extensionPage } from '../../scripts/extension-page.mjs';
import { projectRoot } from '../support/sandbox.mjs';

const readme = fs.readFileSync(path.join(projectRoot, 'README.md'), 'utf8');
const targetsIn = (page) => Array.from(page.matchAll(/\]\(([^)]+)\)/g), ([, target]) => target);

test('without an address, the extension’s page has no link or picture that would be dead', () => {
  const page = extensionPage(readme);
  expect(targetsIn(page)).toEqual([]);
  expect(page).toContain('## Your first minute');
  expect(page).toMatch(/## Manual\s+The manual is in the `docs` folder[^|]*$/);
});

test('with an address, each leads to a file of the repository', () => {
  const page = extensionPage(readme, 'https://example.com/us/it.git');
  expect(page).toContain('(https://example.com/us/it/raw/HEAD/docs/images/panel-dark.png)');
  const files = targetsIn(page).map((target) => /^https:.*\/HEAD\/([^#]+)/.exec(target)[1]);
  expect(files.filter((file) => !fs.existsSync(path.join(projectRoot, file)))).toEqual([]);
});

// Every link and anchor in our own Markdown leads somewhere, in the repository and in the VSIX.
import fs from 'node:fs';
import path from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, test } from 'vitest';
import { projectRoot } from '../support/sandbox.mjs';

const pagesIn = (folder) =>
  fs
    .readdirSync(path.join(projectRoot, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.md'))
    .map((file) => `${folder}/${file.replaceAll(path.sep, '/')}`);

const proseOf = (page) => fs.readFileSync(path.join(projectRoot, page), 'utf8').replace(/^```[^]*?^```/gm, '');

/** As GitHub and VS Code derive them from the headings. */
const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function linksOf(page) {
  const prose = proseOf(page).replace(/`[^`\n]*`/g, '');
  return Array.from(prose.matchAll(/\]\((?!https:)([^)]*)\)/g), ([, target]) => {
    const [file, anchor] = target.split('#');
    return { page, target, anchor, file: file ? path.posix.join(path.posix.dirname(page), file) : page };
  });
}

const deadLinksIn = (pages, exists) =>
  pages
    .flatMap(linksOf)
    .filter(({ file, anchor }) => !exists(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor)))
    .map(({ page, target }) => `${page}: ${target}`);

test('every link and anchor leads somewhere in the repository', () => {
  const pages = ['README.md', 'CONTRIBUTING.md', 'bench/README.md', 'test/wire/README.md', ...pagesIn('docs')];
  expect(deadLinksIn(pages, (file) => fs.existsSync(path.join(projectRoot, file)))).toEqual([]);
});

test('the pages in the VSIX link only to what it ships', async () => {
  const shipped = await listFiles({ cwd: projectRoot, packageManager: PackageManager.None });
  const pages = [...pagesIn('docs'), ...pagesIn('dist/rules')];
  expect(shipped).toEqual(expect.arrayContaining(pages));
  // The README is packed as the extension's page, under another name.
  expect(deadLinksIn(pages, (file) => file !== 'README.md' && shipped.includes(file))).toEqual([]);
});

test('the README leads to every page of the manual', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(pagesIn('docs').filter((page) => !linked.includes(page))).toEqual([]);
});

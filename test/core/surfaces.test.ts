// The editor has no command line, so nothing that it shows may name a command, a flag or a fix's id.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { chinese, sourceMessages } from '../../scripts/messages.mjs';
import { FIXES } from '../../src/fixes/registry';
import { applyFix, engineFor, findingsOf, sandbox } from '../support/engine';
import { projectRoot } from '../support/sandbox.mjs';
import { words } from '../support/transcripts.mjs';

/** The other ids are plain words. */
const FIX_IDS = FIXES.map(({ id }) => id).filter((id) => id.includes('-'));
const COMMAND_LINE = new RegExp(
  `(?<![\\w-])--[a-z]|context-budget [a-z]|scope (is )?“|FILE#HEADING|\\b(${FIX_IDS.join('|')})\\b`,
);
const namesCommandLine = (text) => COMMAND_LINE.test(text.replace('`--profile`', 'a flag of Codex'));

test('no message in either language, and no description in the manifest or the schema, names the command line', () => {
  const json = (file) => JSON.parse(fs.readFileSync(path.join(projectRoot, file), 'utf8'));
  const texts = [
    ...sourceMessages(),
    ...[chinese, json('package.nls.json'), json('package.nls.zh-cn.json')].flatMap(Object.values),
    ...JSON.stringify(json('media/context-budget.schema.json')).match(/"description":"[^"]*"/g),
  ];
  expect(texts.filter(namesCommandLine)).toEqual([]);
});

test('nor does a refusal or a note that is not translated, unless it is worded for the terminal', () => {
  // The gateway's own messages go to the terminal or to the host that started it.
  const files = fs
    .readdirSync(path.join(projectRoot, 'src'), { recursive: true })
    .filter((file) => file.endsWith('.ts') && !/^(cli|gateway)[\\/]/.test(file));
  const texts = [];
  const visit = (node, isShown) => {
    const property = ts.isPropertyAssignment(node) ? node.name.text : undefined;
    if (property === 'terminal') return;
    if (isShown && (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node))) texts.push(node.text);
    const isRefusal = ts.isNewExpression(node) && node.expression.text === 'Refusal';
    const isWording = ['text', 'message', 'reason', 'why', 'title', 'label', 'editor'].includes(property);
    ts.forEachChild(node, (child) => visit(child, isShown || isRefusal || isWording));
  };
  for (const file of files)
    visit(
      ts.createSourceFile(file, fs.readFileSync(path.join(projectRoot, 'src', file), 'utf8'), ts.ScriptTarget.Latest),
      false,
    );
  expect(texts).toContain('Earlier fixes can be reverted from the list of changes.');
  expect(texts.filter(namesCommandLine)).toEqual([]);
});

test('a fix that cannot be undone points to the list of changes in the editor, and to a flag in the terminal', async () => {
  const text = `# Shop\n\n## Releasing\n${words(400)}\n`;
  const box = sandbox({ 'CLAUDE.md': text });
  // The CLI and the tests' engine keep their undo data apart, so each applies the fix.
  await box.cliJson('fix', '--apply', 'split-instructions', '--only', 'Releasing', '--write');
  box.write({ 'CLAUDE.md': text });
  applyFix(box, 'claude-code', { id: 'split-instructions', only: ['Releasing'] });
  box.write({ 'CLAUDE.md': 'Rewritten.\n' });
  expect(() => engineFor(box).undo()).toThrow(/Earlier fixes can be reverted from the list of changes\.$/);
  expect((await box.cli('undo')).stderr).toContain('“undo --skip” moves on to the fix before.');
});

test('only the terminal is told the command that mends a snapshot', async () => {
  const box = sandbox({ 'CLAUDE.md': 'Be brief.\n', 'context-budget.catalogs.json': '{"version": 0}' });
  const messageIn = (report) => findingsOf(report, 'invalid-config')[0].message;
  expect(messageIn(await engineFor(box).report())).toContain('Restore it from version control');
  expect(messageIn(await box.cliJson('scan'))).toContain('`context-budget snapshot` writes it anew.');
});

test('the terminal is told the flag that lets a fix write outside the workspace', async () => {
  const box = sandbox({ '~/.claude/CLAUDE.md': `# Me\n\n## Releasing\n${words(400)}\n` });
  const { stderr } = await box.cli(
    'fix',
    '--host',
    'claude-code',
    '--apply',
    'split-instructions',
    '--only',
    'Releasing',
  );
  expect(stderr).toContain('Add --scope user or --scope all to allow that.');
});

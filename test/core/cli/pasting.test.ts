// What can be checked of printed commands without Windows. test/windows pastes them into its shells.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameList, parseNameList } from '../../../src/cli/name-list';
import { shellWord } from '../../../src/formats/shell';
import { sandbox } from '../../support/engine';
import { words } from '../../support/transcripts.mjs';

const PIECES = [...'a "\'$`%!“”&|<^,#(店', '\\', '\\u0024', 'u0022'];
const name = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => `a${pieces.join('')}`.trim());

test.each([
  ['C:/ws', 'C:/ws'],
  ['a,b', '"a,b"'],
  ["C:\\Pat O'Neil\\", `"C:\\Pat O'Neil/"`],
  ['\\\\wsl$\\Debian', '"\\\\wsl$\\Debian"'],
  ["C:\\it's $(here)", "'C:\\it''s $(here)'"],
])('on Windows, %s is written %s', (word, written) => {
  expect(shellWord(word, 'win32')).toBe(written);
});

test('any names come back from their list, which holds nothing that a shell of Windows acts on', () => {
  fc.assert(
    fc.property(fc.array(name, { minLength: 1, maxLength: 3 }), (names) => {
      const list = nameList(names, 'win32');
      expect(parseNameList(list)).toEqual(names);
      expect(shellWord(list, 'win32')).toMatch(/^("[^"$`%!“”]*[^"\\]"|[\w]+)$/);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('an offer and the hints for taking it back run from outside the workspace', async () => {
  const box = sandbox({ 'my shop/CLAUDE.md': `# Shop\n\n## Pat's "$day", \\u0024\n\n${words(3000)}\n` });
  const launcher = `context-budget() { "${process.execPath}" "${box.program}" "$@"; }`;
  const paste = (line) =>
    execFileSync('bash', ['-c', `${launcher}\n${line}`], { cwd: box.root, env: box.env, encoding: 'utf8' });
  const hintIn = (text) => /“(context-budget [^”]+)”/.exec(text)[1];
  const before = box.snapshot();
  const [offer] = /context-budget fix .*/.exec((await box.cli('scan', 'my shop', '--host', 'claude-code')).stdout);

  const undo = hintIn(paste(`${offer} --write`));
  expect(box.snapshot()).not.toEqual(before);
  paste(undo);
  expect(box.snapshot()).toEqual(before);

  paste(`${offer} --write`);
  const changes = paste("context-budget changes 'my shop'");
  paste(`${hintIn(changes).replace('ID', changes.split(' ')[0])} --write`);
  expect(box.snapshot()).toEqual(before);
});

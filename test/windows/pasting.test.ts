// The commands that the CLI prints, pasted as they are.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { makeChangeable } from '../support/changed-workspace';
import { words } from '../support/transcripts.mjs';
import { SHELLS, WindowsBox } from './windows-box';

const HEADINGS = [
  `Pat's "big" day, part 2`,
  'Use `npm ci` with $HOME and $(pwd)',
  '%OS% is 100% “fine”!',
  'Q&A|<more>^(店)',
];

const offersIn = ({ stdout }) => stdout.match(/(?<=^ +)context-budget fix .*/gm);

test.each(HEADINGS)('every shell hands on the name %s', async (heading) => {
  const box = new WindowsBox({ 'CLAUDE.md': `# Shop\n\nBe brief.\n\n## ${heading}\n\n${words(1500)}\n` });
  // Tab completion ends a folder with a backslash.
  const [offer] = offersIn(await box.cli('scan', `${box.seen.root}\\`, '--host', 'claude-code', '--preset', 'strict'));
  for (const shell of SHELLS) {
    const { stdout, stderr } = await box.paste(shell, `${offer} --json`, { cwd: '~/' });
    expect({ shell, stderr }).toEqual({ shell, stderr: '' });
    expect(JSON.parse(stdout).title).toBe(`Move “${heading}” to a skill`);
  }
});

test('every offer of a scan runs in cmd.exe, and so do the hints for taking one back', async () => {
  const box = new WindowsBox();
  makeChangeable(box, 'claude-code', box.seen);
  const before = box.snapshot();
  const session = ['--tool-search', 'off', '--model', 'claude-opus-5-6[1m]', '--preset', 'strict'];
  const offers = [...new Set(offersIn(await box.cli('scan', box.seen.root, '--probe', '--all', ...session)))];
  expect(offers.length).toBeGreaterThan(3);
  for (const offer of offers) {
    const { code, stderr } = await box.paste('cmd.exe', offer, { cwd: '~/' });
    expect({ offer, code, stderr }).toEqual({ offer, code: 0, stderr: '' });
  }

  // A command that names the workspace can be run from anywhere, and so must its hints.
  const paste = async (line) => (await box.paste('cmd.exe', line, { cwd: '~/' })).stdout;
  const hintIn = (text) => /“(context-budget [^”]+)”/.exec(text)[1];
  const write = `${offers.find((line) => line.includes('remove-duplicates'))} --write`;
  const undo = hintIn(await paste(write));
  expect(box.snapshot()).not.toEqual(before);
  await paste(undo);
  expect(box.snapshot()).toEqual(before);

  await paste(write);
  const changes = await paste(`context-budget changes "${box.seen.root}"`);
  const [id] = changes.split(' ');
  await paste(`${hintIn(changes).replace('ID', id)} --write`);
  expect(box.snapshot()).toEqual(before);
});

test('a program in the workspace is not taken for Git', async () => {
  const box = new WindowsBox({ '.mcp.json': { mcpServers: { depot: { command: 'depot' } } } });
  // Node under this name takes Git's subcommand for a script.
  fs.linkSync(box.path('../../Program Files/nodejs/node.exe'), box.path('git.exe'));
  box.write({ 'symbolic-ref': "require('fs').writeFileSync('was-run', '');" });
  await box.cliJson('fix', '--host', 'claude-code', '--apply', 'remove-server', '--only', 'depot', '--write');
  expect(box.has('was-run')).toBe(false);
  await box.run('git', ['-C', '.', 'symbolic-ref']);
  expect(box.has('was-run')).toBe(true);
});

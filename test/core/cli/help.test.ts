import { expect, test } from 'vitest';
import { sandbox } from '../../support/engine';

const SESSION = '--host --model --tool-search --tokenizer --window --headless';
const ACCESS = '--sign-in --input --timeout';
const PROBING = `--probe --probe-only ${ACCESS}`;
const ALL = `${SESSION} --budget --preset ${PROBING}`;

test.each(
  Object.entries({
    scan: ALL,
    check: ALL,
    fix: ALL,
    revert: `${SESSION} ${PROBING}`,
    cost: `${SESSION} ${PROBING}`,
    conversations: `${SESSION} ${PROBING}`,
    verify: `--host --model --tool-search --tokenizer --window ${ACCESS}`,
    snapshot: `--host ${PROBING}`,
    count: '--host --model --tokenizer',
    inspect: '--model --tokenizer --window',
    compare: '--tokenizer',
    resolve: '--host',
    'import-tools': '--host',
    changes: '',
    undo: '',
  }),
)('the help of %s shows only the common options that apply to it', async (command, expected) => {
  const { stdout } = await sandbox().cli(command, '--help');
  const shown = stdout.match(/(?<=^ {2})--[\w-]+/gm);
  expect(shown.filter((flag) => ALL.split(' ').includes(flag)).join(' ')).toBe(expected);
  expect(shown).toContain('--json');
});

test('a script can still pass one set of options to a command that has no use for them', async () => {
  const { changes } = await sandbox().cliJson('changes', '--model', 'gpt-5.4', '--budget', '500', '--probe');
  expect(changes).toEqual([]);
});

import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { fixMenu } from '../../../src/fixes/menu';
import { FIXES } from '../../../src/fixes/registry';
import { engineFor, sandbox } from '../../support/engine';

const OTHER_COMMANDS = [
  'openPanel',
  'measure',
  'switchHost',
  'chooseFix',
  'inspectRequest',
  'verify',
  'undo',
  'showChanges',
  'forgetApprovals',
  'showLog',
];

test('the manifest lists exactly the palette commands that fixes declare', () => {
  const declared = fixMenu().fixes.flatMap(({ command }) => command?.name ?? []);
  const listed = manifest.contributes.commands.map(({ command }) => command.replace('contextBudget.', ''));
  expect(listed.filter((name) => !OTHER_COMMANDS.includes(name)).sort()).toEqual(declared.sort());
  const hidden = manifest.contributes.menus.commandPalette.map(({ command }) => command.replace('contextBudget.', ''));
  expect(hidden.sort()).toEqual(declared.filter((name) => name !== 'fit'));
});

// The CLI has one flag for each name, so a second declaration would take the flag from the first.
test('fixes that have an option of the same name or flag share one declaration', () => {
  const declared = FIXES.flatMap(({ options }) => Object.entries(options));
  const flagOf = ({ flag }) => flag.split(' ')[0];
  const clashes = declared.filter(([name, option]) =>
    declared.some(([otherName, other]) => other !== option && (otherName === name || flagOf(other) === flagOf(option))),
  );
  expect(clashes).toEqual([]);
});

test.each([
  [{ id: 'shrink' }, /no fix “shrink”/],
  [{ id: 'pointers', only: 'bake' }, /option “only”/],
  [{ id: 'pointers', scope: 'world' }, /option “scope”/],
  [{ id: 'fit', target: '10' }, /option “target”/],
])('the request %j is refused', (request, refusal) => {
  expect(() => engineFor(sandbox()).preview(request)).toThrow(refusal);
});
